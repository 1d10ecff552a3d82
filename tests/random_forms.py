"""Writes random forms, with every kind of statement at every depth."""

from splitgame._functions import algebra
from splitgame._functions.algebra import FALSE, apply, at_least, const, linear, variable
from splitgame._functions.form import Carried, Fail, For, Form, Gather, If, Loop, Op, Place, Yield
from splitgame._functions.sorting import network

PLACE = Place("moves", 1, "")
BINARY = (Op.MIN, Op.MAX, Op.MIN, Op.MAX, Op.MUL, Op.FLOORDIV, Op.MOD, Op.AND, Op.XOR, Op.GCD)


class FormWriter:
    """Every loop ends, and has few passes where the piles are small."""

    def __init__(self, chance, piles, heaps):
        self.chance, self.heaps = chance, heaps
        self.piles = tuple(variable(f"p{i}", int(heaps)) for i in range(piles))

    def sum(self, known):
        chance = self.chance
        terms = [(chance.choice(known), chance.choice((1, 1, -1, -1, 2))) for _ in range(2)]
        return linear(chance.randint(-3, 3), terms[: chance.randint(1, 2)])

    def number(self, known, depth=2):
        chance, kind = self.chance, self.chance.randrange(16) if depth else 15
        x, y = (self.number(known, depth - 1) if kind < 7 else None for _ in range(2))
        if kind < 3:
            return apply(chance.choice(BINARY), x, y)
        if kind < 5:
            return apply(chance.choice((Op.FLOORDIV, Op.MOD)), x, const(chance.choice((2, 3, -2))))
        if kind == 5:
            return apply(Op.IF, self.condition(known, depth - 1), x, y)
        if kind == 6:
            return algebra.lookup((3, 0, 4, 1), x)
        if kind == 7:
            loop = self.loop(known, plain=False)
            return algebra.final(loop, chance.choice(algebra.bound_by(loop)))
        return self.sum(known)

    def condition(self, known, depth=2):
        chance = self.chance
        if depth and chance.random() < 0.35:
            parts = [self.condition(known, depth - 1) for _ in range(2)]
            return apply(chance.choice((Op.ALL, Op.ALL, Op.ANY)), *parts)
        among = self.piles if chance.random() < 0.3 else known
        op = chance.choice((Op.NONNEGATIVE, Op.NONNEGATIVE, Op.ZERO, Op.NONZERO))
        return apply(op, self.number(among, min(depth, 1)))

    def loop(self, known, plain):
        chance, index = self.chance, variable("i", 0)
        count = apply(Op.MIN, self.number(known, 0), linear(2, [(self.piles[0], 1)]))
        count = self.sum(self.piles) if chance.random() < 0.6 else count
        if plain:
            return Loop(index, count, FALSE)
        own = [variable("c") for _ in range(chance.randint(0, 1))]
        inside = [*known, index, *own]
        carried = tuple(Carried(c, self.sum(known), self.number(inside, 0)) for c in own)
        until = self.condition(inside, 0)
        if chance.random() < 0.5:
            return Loop(index, count, until, carried)
        last = at_least(index if chance.random() < 0.5 else apply(Op.MUL, index, index), count)
        return Loop(index, None, apply(Op.ANY, until, last), carried)

    def move(self, known, parts):
        chance, piles = self.chance, []
        for place in range(parts):
            pile, x = self.piles[place % len(self.piles)], self.number(known, 1)
            smaller = linear(-1, [(pile, 1), (known[-1], -chance.randint(0, 1))])
            piles.append(chance.choice((x, pile, smaller, smaller)))
        return Yield(tuple(network(piles) if chance.random() < 0.25 else piles), PLACE)

    def block(self, known, depth, gathering=False):
        return tuple(
            self.step(known, depth, gathering) for _ in range(self.chance.choice((1, 1, 2)))
        )

    def step(self, known, depth, gathering):
        chance, kind = self.chance, self.chance.randrange(20) if depth else 19
        if kind < 7:
            return If(self.condition(known), self.block(known, depth - 1, gathering))
        if kind < 14:
            loop = self.loop(known, plain=kind < 12)
            inside = [*known, *algebra.bound_by(loop)]
            return For(loop, () if kind == 7 else self.block(inside, depth - 1, gathering), PLACE)
        if kind == 14:
            rare = apply(Op.ALL, self.condition(known), self.condition(known))
            return If(rare, (Fail("it fails", PLACE),))
        if kind < 18 and self.heaps and not gathering:
            return Gather(self.block(known, depth - 1, gathering=True), PLACE)
        parts = 1 if gathering else chance.randint(0, 3) if self.heaps else len(self.piles)
        return self.move(known, parts)


def random_form(chance, heaps=False):
    writer = FormWriter(chance, 1 if heaps else chance.randint(1, 3), heaps)
    return Form(writer.piles, writer.block(list(writer.piles), 4))
