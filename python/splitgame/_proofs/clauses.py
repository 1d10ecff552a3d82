"""Finds a short "or" of "and"s that is true of some positions and false of others."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from .._base.text import listed
from .._base.work import spend
from .phrases import Phrase, all_of, has_remainder
from .terms import Numbers, Term

Truths: TypeAlias = NDArray[np.bool_]
Bits: TypeAlias = NDArray[np.uint64]

_MOST_CLAUSES = 8
_MOST_ATOMS = 22
_BEAM = 5
_COMPARISONS = {"==": np.equal, "<=": np.less_equal, ">=": np.greater_equal, "!=": np.not_equal}
_SAID = {
    "==": "=",
    "!=": "is not",
    "<=": "is at most",
    ">=": "is at least",
    "<": "is less than",
    ">": "is more than",
}


class Atom(NamedTuple):
    """A term stands in a relation to a constant; or, for "%", leaves one of some remainders."""

    term: Term
    relation: str
    constant: int
    remainders: frozenset[int] = frozenset()

    def holds(self, rows: Numbers) -> Truths:
        """Where it is true."""
        values = self.term.values(rows)
        if self.relation == "%":
            return np.isin(values % self.constant, list(self.remainders))
        truths: Truths = _COMPARISONS[self.relation](values, self.constant)
        return truths

    @property
    def cost(self) -> float:
        """Roughly, how long it is to read."""
        size = math.log2(1 + abs(self.constant)) / 4
        if self.relation == "%":
            listing = min(len(self.remainders), self.constant - len(self.remainders) + 0.5)
            return self.term.cost + size + 0.3 * listing
        return self.term.cost + size + {"==": 0, "!=": 0.3}.get(self.relation, 0.1)

    def phrase(self) -> Phrase:
        """As Python and in words."""
        left, right, relation, constant = (
            self.term.left,
            self.term.right,
            self.relation,
            self.constant,
        )
        if relation == "%":
            return has_remainder(self.term.whole or left, constant, self.remainders)
        if (relation, constant) == (">=", 1) or (right and (relation, constant) == ("<=", -1)):
            relation, constant = relation[0], 0
        more = f" {'+' if constant > 0 else '-'} {abs(constant)}" * bool(constant)
        code, words = (right.code + more, right.words + more) if right else [str(constant)] * 2
        if right and more and (" of " in right.words or "," in right.words):
            words = f"({right.words}){more}"
        if right and self.term.shared:
            have = "have" if relation == "==" else "do not have"
            words = f"{left.words} and {right.words} {have} the same {self.term.shared}"
            return Phrase(f"{left.code} {relation} {code}", words)
        said = "is" if relation == "==" and "the " in left.words + words else _SAID[relation]
        return Phrase(f"{left.code} {relation} {code}", f"{left.words} {said} {words}")


Clause: TypeAlias = tuple[Atom, ...]


def clause_holds(clause: Clause, rows: Numbers) -> Truths:
    """Where all of a clause's atoms are true."""
    spend(30 * rows.shape[1] * len(clause))
    truths = np.ones(rows.shape[1], np.bool_)
    for atom in clause:
        truths &= atom.holds(rows)
    return truths


def clause_phrase(clause: Clause) -> Phrase:
    """A clause, with equal numbers in chains."""
    chains: list[tuple[str, dict[Phrase, None]]] = []
    others = []
    for atom in sorted(clause, key=lambda atom: (atom.relation == "%", atom.phrase().code)):
        term = atom.term
        if (atom.relation, atom.constant) != ("==", 0) or not term.right:
            others.append(atom.phrase())
            continue
        sides = dict.fromkeys((term.left, term.right))
        joined = next((chain for _, chain in chains if chain.keys() & sides), None)
        if joined is None:
            chains.append((term.shared, sides))
        else:
            joined |= sides

    def said(shared: str, sides: Sequence[Phrase]) -> Phrase:
        words = [side.words for side in sides]
        text = f"{listed(words)} have the same {shared}"
        if not shared:
            text = (" is " if "the " in "".join(words) and len(words) == 2 else " = ").join(words)
        return Phrase(" == ".join(side.code for side in sides), text)

    return all_of([*(said(shared, list(sides)) for shared, sides in chains), *others])


def _packed(truths: Truths) -> Bits:
    padded = np.zeros((*truths.shape[:-1], -(-truths.shape[-1] // 64) * 8), np.uint8)
    packed = np.packbits(truths, axis=-1)
    padded[..., : packed.shape[-1]] = packed
    return padded.view(np.uint64)


def _count(bits: Bits) -> NDArray[np.int64]:
    counts: NDArray[np.int64] = np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)
    return counts


def _atoms_of(term: Term, values: Numbers, lost: int) -> Iterator[tuple[list[Atom], Truths]]:
    """Some atoms at a time, and where each holds. The first `lost` values are of P-positions."""
    near = values[np.abs(values) <= term.reach]
    constants = np.unique(near)
    for relation in _COMPARISONS if term.ordered else ("==", "!="):
        truths = _COMPARISONS[relation](values, constants[:, None])
        yield [Atom(term, relation, constant) for constant in constants.tolist()], truths
    for modulus in term.moduli:
        rests, every = values % modulus, frozenset(range(modulus))
        seen = frozenset(np.unique(rests[:lost]).tolist())
        sets = [seen, *(frozenset([rest]) for rest in sorted(seen))]
        if term.cost < 1.5 or modulus <= 4:
            sets += [every - {rest} for rest in range(modulus) if modulus <= 16]
        marks = np.zeros((len(sets), modulus), np.bool_)
        for row, chosen in zip(marks, sets, strict=True):
            row[list(chosen)] = True
        yield [Atom(term, "%", modulus, chosen) for chosen in sets], marks.take(rests, axis=1)


class _Partial(NamedTuple):
    """Some atoms, and the P-positions and N-positions where they all hold."""

    atoms: tuple[int, ...]
    lost: Bits
    won: Bits
    cost: float


class _Search:
    """All the atoms that tell some of the positions apart, as sets of bits."""

    def __init__(self, terms: Sequence[Term], lost: Numbers, won: Numbers) -> None:
        self.lost_rows, self.won_rows = lost, won
        rows, count = np.concatenate([lost, won], axis=1), lost.shape[1]
        atoms: list[Atom] = []
        losts, wons = [], []
        for term in terms:
            made = list(_atoms_of(term, term.values(rows), count))
            truths = np.concatenate([truths for _, truths in made])
            spend(80_000 * len(made) + 6000 * len(truths) + truths.size)
            useful: Truths = np.any(truths[:, :count], 1) & ~np.all(truths[:, count:], 1)
            flat = (atom for some, _ in made for atom in some)
            atoms += [atom for atom, use in zip(flat, useful, strict=True) if use]
            losts.append(_packed(truths[useful, :count]))
            wons.append(_packed(truths[useful, count:]))
        costs = np.array([atom.cost for atom in atoms])
        lost_bits, won_bits = np.concatenate(losts), np.concatenate(wons)
        cheapest: dict[bytes, int] = {}
        for at in np.argsort(costs, kind="stable").tolist():
            cheapest.setdefault(lost_bits[at].tobytes() + won_bits[at].tobytes(), at)
        kept = list(cheapest.values())
        self.atoms = [atoms[at] for at in kept]
        self.costs, self.lost, self.won = costs[kept], lost_bits[kept], won_bits[kept]

    def best_clause(self, wanted: Truths, depth: int) -> Clause | None:
        """A beam search for the clause that holds in most of the wanted, and in no N-position."""
        start = _Partial((), _packed(wanted), _packed(np.ones(self.won_rows.shape[1], np.bool_)), 0)
        rate = wanted.sum() / (wanted.sum() + self.won_rows.shape[1])
        beam, best, best_worth = [start], None, 0.0
        alive = np.arange(len(self.atoms))
        for _ in range(depth):
            lost_bits, won_bits = self.lost[alive], self.won[alive]
            options: list[tuple[float, _Partial]] = []
            for partial in beam:
                spend(4 * (lost_bits.size + won_bits.size) + 100 * len(alive) + 50_000)
                lost, won = _count(lost_bits & partial.lost), _count(won_bits & partial.won)
                worth = lost * 0.97 ** (partial.cost + self.costs[alive])
                if len(pure := np.flatnonzero((won == 0) & (worth > best_worth))):
                    at = pure[np.argmax(worth[pure])]
                    best, best_worth = (*partial.atoms, int(alive[at])), float(worth[at])
                hopeful = np.flatnonzero((worth > best_worth) & (won < _count(partial.won)))
                gains = worth[hopeful] * np.log(lost[hopeful] / (lost + won)[hopeful] / rate)
                for at in np.argsort(-gains, kind="stable")[:_BEAM]:
                    options.append((gains[at], self._extended(partial, int(alive[hopeful[at]]))))
            alive = alive[_count(lost_bits & start.lost) > best_worth]
            options.sort(key=lambda option: -option[0])
            distinct = {p.lost.tobytes() + p.won.tobytes(): p for _, p in reversed(options)}
            beam = [p for _, p in options if distinct[p.lost.tobytes() + p.won.tobytes()] is p]
            del beam[_BEAM:]
        return None if best is None else self._loosened([self.atoms[at] for at in best])

    def _extended(self, partial: _Partial, atom: int) -> _Partial:
        lost, won = partial.lost & self.lost[atom], partial.won & self.won[atom]
        return _Partial((*partial.atoms, atom), lost, won, partial.cost + self.costs[atom])

    def _loosened(self, atoms: list[Atom]) -> Clause:
        """Without the atoms that it does not need, and with every remainder that it can have."""
        for atom in sorted(atoms, key=lambda atom: -atom.cost):
            at = next(at for at, other in enumerate(atoms) if other is atom)
            others = (*atoms[:at], *atoms[at + 1 :])
            won = clause_holds(others, self.won_rows)
            if not won.any():
                del atoms[at]
            elif atom.relation == "%":
                lost = self.lost_rows[:, clause_holds(others, self.lost_rows)]
                met, barred = (
                    frozenset((atom.term.values(rows) % atom.constant).tolist())
                    for rows in (lost, self.won_rows[:, won])
                )
                atoms[at] = atom._replace(remainders=met - barred)
        return tuple(atoms)


def separate(
    terms: Sequence[Term], lost: Numbers, won: Numbers, covers: Callable[[Clause, Numbers], Truths]
) -> list[Clause] | None:
    """Clauses that hold in none of `won`, and that between them cover `lost`; or None.

    Each array has a row for each pile. `covers` may count a position's images as well as itself.
    """
    if not lost.size or not won.size:
        return [()] if lost.size else []
    search = _Search(terms, lost, won)
    clauses: list[Clause] = []
    wanted = np.ones(lost.shape[1], np.bool_)
    while wanted.any():
        clause = search.best_clause(wanted, depth=len(lost) + 2)
        if clause is None:
            return None
        clauses.append(clause)
        gained = np.count_nonzero(wanted & (covered := covers(clause, lost)))
        wanted &= ~covered
        # Later clauses gain less, so this one shows whether those left can be enough.
        if wanted.sum() > 1.5 * gained * (_MOST_CLAUSES - len(clauses)):
            return None
    for at in reversed(range(len(clauses))):
        others = [covers(clause, lost) for clause in clauses[:at] + clauses[at + 1 :]]
        if others and np.any(others, axis=0).all():
            del clauses[at]
    return clauses if sum(map(len, clauses)) <= _MOST_ATOMS else None
