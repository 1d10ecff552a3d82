"""Writes random moves functions, in the subset that is compiled and just outside it."""

import itertools
import linecache
import math
import re

_files = itertools.count()


def defined(source, name="moves", **names):
    """A function from text, whose lines can be found as those of a notebook's cell can."""
    file = f"<rules {next(_files)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    scope = {"itertools": itertools, "math": math, **names}
    exec(compile(source, file, "exec"), scope)
    return scope[name]


HELPERS = """
PRIMES = [p for p in range(2, 200) if all(p % d for d in range(2, p))]
TAKES = (1, 3, 4)
def twos(n):
    count = 0
    while n and n % 2 == 0:
        n //= 2
        count += 1
    return count
def is_prime(n):
    for d in range(2, min(n, 30)):
        if n % d == 0:
            return False
    return n > 1
def powers(base):
    p = 1
    while True:
        yield p
        p *= base
def triangle(n):
    return triangle(n - 1) + n if 0 < n < 20 else 0
"""

# In a template, N is a number, C a condition, S something to loop over, and K a small constant.
NUMBERS = (
    *("(N + N)", "(N - N)", "(N - K)", "(K * N)", "(N * N)", "(N // K)", "(N % K)", "(N // -K)"),
    *("(N % -K)", "(N // N)", "(N % N)", "min(N, N)", "max(N, N, K)", "abs(N)", "-N", "~N"),
    *("(N & N)", "(N | K)", "(N ^ N)", "(N >> K)", "(N << N % 70)", "(N ** 2)", "(K ** (N % 70))"),
    *("(N if C else N)", "(N or N)", "(N and N)", "int(C)", "sum(S)", "len(list(S))", "twos(N)"),
    *("math.gcd(N, N)", "math.isqrt(N)", "(N).bit_length()", "bin(N).count('1')", "TAKES[N]"),
    *("sorted((N, N, N))[1]", "divmod(N, K)[C]", "max(S, default=K)", "PRIMES[N]", "int(N / K)"),
    *("math.ceil(N / K)", "(N * 2**62 // 2**61)", "len({N, N, K})", "[N, N, N].count(N)"),
    *("next((x for x in S if x > N), K)", "min((N, N), key=abs)", "int(abs(N) ** 0.5)"),
    *("sum(x for x in S if x % K)", "{1: N, 2: K}.get(N, K)", "sum(map(int, str(abs(N))))"),
)
CONDITIONS = (
    *("N < N", "N <= N", "N == N", "N != N", "N > K", "N >= K", "K <= N < N", "N % K == 0"),
    *("(C and C)", "(C or C)", "(not C)", "N in S", "N not in TAKES", "N in PRIMES", "is_prime(N)"),
    *("(N, N) < (N, N)", "(N, N) != (K, N)", "any(x % K == 1 for x in S)", "N <= N / K"),
    *("all(x < N for x in S)", "bool([x for x in S if x > N])", "{N, N} == {N, K}"),
)
LOOPS = (
    *("range(N % 9)", "range(K, N % 12)", "range(N % 9, -1, -K)", "range(1, N % 11, N % 3 + 1)"),
    *("(N, N)", "[N, K, N]", "{N, N}", "TAKES", "reversed(range(N % 7))", "sorted({N, N, K})"),
    *("[x + K for x in S if x != N]", "(2 * x for x in S)", "itertools.chain(S, S)", "range(12)"),
    *(
        "itertools.takewhile(lambda x: x <= N % 40, powers(2))",
        "PRIMES[: N % 6]",
        "filter(None, S)",
    ),
    *("[i * x for i, x in enumerate(S)]", "[x - y for x, y in zip(S, range(N % 5))]"),
    *("map(sum, itertools.combinations(range(N % 5), 2))", "itertools.islice(powers(3), N % 4)"),
)
OUTSIDE = ("triangle(N)", "round(N / 3)", "int(str(N)[-1])", "int(N * 0.3)", "hash(N % 5)")


class Writer:
    """Fills templates in at random."""

    def __init__(self, chance, piles):
        self.chance, self.piles = chance, list("abc"[:piles])
        self.names = itertools.count()

    def fill(self, template, known, depth):
        def part(letter):
            if letter == "K":
                return str(self.chance.randint(1, 4))
            if letter == "N" and (depth <= 0 or self.chance.random() < 0.45):
                return self.chance.choice(known)
            options = {"N": NUMBERS, "C": CONDITIONS, "S": LOOPS}[letter]
            if depth <= 0:
                options = options[:5]
            elif letter == "N" and self.chance.random() < 0.01:
                options = OUTSIDE
            return self.fill(self.chance.choice(options), known, depth - 1)

        return re.sub(r"\b[NCSK]\b", lambda found: part(found[0]), template)

    def move(self, known):
        """Mostly a move that makes one pile smaller, so that most games can be played."""
        piles, which = list(self.piles), self.chance.randrange(len(self.piles))
        lowered = piles[which]
        piles[which] = self.fill(f"N % {lowered}" if self.chance.random() < 0.97 else "N", known, 1)
        return f"if {lowered}: yield {', '.join(piles)},"

    def block(self, known, depth, in_loop):
        known, lines = list(known), []
        for _ in range(self.chance.randint(1, 3)):
            name = f"v{next(self.names)}"
            changed = self.chance.choice(["s", "t", "row[0]", "row[N % 2]"])
            simple = [f"{name} = N", f"{changed} += N % 5", f"{changed} = N", "s, t = t, s + K"]
            simple += [
                "if C: return",
                "kept.append(N)",
                *["if C: break", "if C: continue"] * in_loop,
            ]
            nested = ["if C:", f"for {name} in S:", f"for {name} in S:", "while"] * (depth > 0)
            kind = self.chance.choice([*simple, *nested, *nested, "move", "move", "move"])
            if kind == "move":
                lines.append(self.move(known))
            elif kind == "while":
                growth = self.chance.choice(["+= K", "*= 2", f"+= {name} % 3 + 1"])
                head = [f"{name} = 1", f"while {name} < N % 20:", f"    {name} {growth}"]
                lines += [self.fill(line, known, 1) for line in head]
                known.append(name)
                lines += self.indented(known, depth, True)
            else:
                lines.append(self.fill(kind, known, 2))
                if kind.startswith(name):
                    known.append(name)
                elif kind.endswith(":"):
                    is_loop = kind.startswith("for")
                    lines += self.indented(known + [name] * is_loop, depth, in_loop or is_loop)
                    if self.chance.random() < 0.3:
                        lines += ["else:", *self.indented(known, depth, in_loop)]
        return lines

    def indented(self, known, depth, in_loop):
        return ["    " + line for line in self.block(known, depth - 1, in_loop)]


def any_function(chance, piles):
    """The source of a function that may use anything, and may raise."""
    writer = Writer(chance, piles)
    known = [*writer.piles * 2, "s", "t", "row[1]"]
    lines = [f"s, t, row, kept = 0, 1, [{writer.piles[0]}, 2], []"]
    lines += [*writer.block(known, 2, False), writer.move(known)]
    lines += ["for last in kept:", "    " + writer.move(["last"])]
    return f"{HELPERS}def moves({', '.join(writer.piles)}):\n" + "".join(
        f"    {x}\n" for x in lines
    )


def linear_function(chance, piles):
    """The source of a game of long lines and shared loops, which the accelerations work on."""
    names = list("abc"[:piles])
    lines = []
    for _ in range(chance.randint(1, 3)):
        p, q = chance.choice(names), chance.choice(names)
        first = chance.choice(["1", "1", "1", "2", f"{p} // 3 + 1", f"{q} + 1"])
        last = chance.choice([p, p, f"{p} // 2", f"min({p}, 40)", f"min({p}, 2 * {q})", f"{p} - 1"])
        style = chance.choice(["take", "take", "ray", "pass on", "split", "keep one"])
        after = {name: name for name in names} | {p: f"{p} - k"}
        if style == "ray":
            first, last = "1", p
            after = {name: f"{name} - {chance.randint(0, 2)} * k" for name in names} | {
                p: f"{p} - k"
            }
        elif style == "pass on" and p != q:
            after[q] = f"{q} + k - 1"
        elif style in ("split", "keep one") and p != q:
            after[q] = "k - 1" if style == "split" else "(k - 1) // 2"
        move = ", ".join(after.values())
        guards = [f"{x} >= 0" for x in after.values() if "*" in x]
        guards += chance.choice([[], [], [], ["k != 3"], ["k % 3"], [f"{q} % 2"], [f"2 * k > {p}"]])
        move = f"tuple(sorted(({move},)))" if chance.random() < 0.1 else f"({move},)"
        lines += [f"for k in range({first}, {last} + 1):"]
        lines += [f"    if {' and '.join(guards) or True}:", f"        yield {move}"]
    return f"def moves({', '.join(names)}):\n" + "".join(f"    {line}\n" for line in lines)


# L is a list, Z a set, I an iterator, N a number, C a condition and S anything to loop over.
CHANGES = (
    *("L.append(N)", "L.append(N)", "L[0] = N", "L[-1] += N", "L = L", "L = L[:]", "L += [N]"),
    *("L.extend(S)", "L = list(S)", "L.insert(1, N)", "L.reverse()", "L.sort()", "L[1:] = S"),
    *("x = N", "y = N", "x, y = y, N", "r = 3 * r + N", "r += N", "I = S", "I = S", "I = iter(S)"),
    *("Z.add(N)", "Z.discard(N)", "Z = set(S)", "Z |= Z", "Z = Z", "Z.update(S)", "L *= 2"),
    *("f = lambda v: v + N", "f = lambda v, w=N: v * w", "L = L + L", "grid[N % 2] = L"),
    *("L = grid[N % 2]", "L = L if C else L", "L = sorted(S, key=f)", "x, y = islice(S, 2)"),
)
VALUES = (
    *(
        "a",
        "b",
        "x",
        "y",
        "x",
        "y",
        "1",
        "2",
        "L[0]",
        "L[-1]",
        "len(L)",
        "sum(S)",
        "L.pop()",
        "f(N)",
    ),
    *(
        "next(I, 4)",
        "(N + N)",
        "note(N)",
        "max(S, default=0)",
        "len(Z)",
        "int(C)",
        "(N if C else N)",
    ),
    *("L.count(N)", "min(S, key=f, default=1)", "reduce(operator.sub, S, N)", "(6 // N)"),
)
TRUTHS = ("N < N", "N == N", "a > 1", "b % 2", "N in S", "any(S)", "L == L", "L < L", "Z <= Z", "L")
SOURCES = (
    *(
        "L",
        "L",
        "L",
        "I",
        "(N, N)",
        "range(a)",
        "range(3)",
        "Z",
        "reversed(L)",
        "map(f, S)",
        "both()",
    ),
    *("(v + N for v in S)", "(note(v) for v in S)", "[v for v in S if v != N]", "chain(S, S)"),
    *("accumulate(S)", "(v * w for v, w in pairwise(S))", "islice(S, 2)", "islice(S, 1, N % 4)"),
    *("(v - w for v, w in zip(S, L))", "(v * w for v, w in enumerate(S))", "filter(f, S)"),
    *("takewhile(f, S)", "map(sum, product(S, S))", "map(sum, combinations(S, 2))", "repeat(N, 2)"),
)
MUTATING = """def moves(a, b):
    x, y, r, s, t, z, q, log = a, 1, 0, [a, 2], [1, b, 3], {{a, 1}}, {{b}}, []
    i, j, f, grid = iter(s), (v + y for v in t), abs, [s, t]
    def note(v):
        log.append(v)
        return v
    def both():
        yield x
        yield from s
        yield len(t)
{}
    for k, seen in enumerate((r, x, y, sum(s), len(t), len(log), sum(log))):
        yield k, seen
    yield from ((-1, v) for v in s)
"""


def mutating_function(chance):
    """The source of a function of aliases, changes in place, and iterators that are read late."""
    choices = {"L": "st", "Z": "zq", "I": "ij", "N": VALUES, "C": TRUTHS, "S": SOURCES}

    def fill(template, depth):
        def part(found):
            options = choices[found[0]]
            return fill(chance.choice(options if depth > 0 else options[:7]), depth - 1)

        return re.sub(r"\b[LZINCS]\b", part, template)

    def block(depth, jumps):
        lines = []
        for _ in range(chance.randint(1, 2 + depth)):
            head = chance.choice(["if C:", "for x in S:", "for _ in range(b):", *[""] * 6])
            if head and depth:
                inside = ("if C: break", "if C: continue") if head[0] == "f" else jumps
                lines += [fill(head, 1), *["    " + x for x in block(depth - 1, inside)]]
            else:
                lines.append(fill(chance.choice(CHANGES + jumps * 2), chance.randint(1, 2)))
        return lines

    return MUTATING.format("\n".join("    " + line for line in block(2, ())))


class Student:
    """Writes what a beginner would: plain loops and branches, nested deep, with large thresholds.

    Every move makes a pile smaller, and some thresholds lie near `size`, the end of the table.
    """

    def __init__(self, chance, piles, size, heaps):
        self.chance, self.size, self.heaps = chance, size, heaps
        self.piles, self.names = list("abc"[:piles]), (f"k{i}" for i in itertools.count())

    def fill(self, templates, counters):
        """P and Q are piles, V is any variable, K a small constant and T a threshold."""
        chance = self.chance
        far = (chance.randint(self.size // 2, self.size),) * 4 + (500, 10**6)
        choices = {"P": self.piles, "Q": self.piles, "V": self.piles + counters * 2}
        choices |= {"I": counters or self.piles, "K": (1, 2, 2, 3, 3, 4, 5), "T": far}
        template = chance.choice(templates)
        return re.sub(r"\b[PQVIKT]\b", lambda m: str(chance.choice(choices[m[0]])), template)

    def condition(self, counters, depth=2):
        if depth and self.chance.random() < 0.3:
            x, y, z = (self.condition(counters, depth - 1) for _ in range(3))
            joined = f"{x} and {y}", f"{x} and {y}", f"{x} or {y}", f"not ({x})"
            return f"({self.chance.choice((*joined, f'({x}) if {y} else ({z})'))})"
        return self.fill(TESTS, counters)

    def move(self, counters):
        chance, after = self.chance, list(self.piles)
        take, pile = self.fill(AMOUNTS, counters), chance.choice(self.piles)
        guard = chance.choice((f"0 < {take} <= {pile}", f"{take} >= 1 and {pile} - {take} >= 0"))
        after[self.piles.index(pile)] = f"{pile} - {take}"
        other = chance.randrange(len(after))
        if self.heaps and chance.random() < 0.5:
            rest = chance.choice((take, f"{take} - 1", f"{take} // 2", f"{take}, {take}"))
            guard, after = f"0 < {take} < {pile}", [*after, rest]
        elif self.piles[other] != pile and chance.random() < 0.4:
            name = self.piles[other]
            after[other] = chance.choice((f"{name} - {take}", f"{name} // 2", f"{take} - 1", "0"))
            after[other] = f"{name} + {take} - 1" if chance.random() < 0.1 else after[other]
            if after[other] == f"{name} - {take}":
                guard += f" and {take} <= {name}"
        move = f"({', '.join(after)})"
        if len(after) > 1 and chance.random() < 0.1:
            move = f"tuple(sorted({move}))"
        return [f"if {guard}:", f"    GIVE({move})"]

    def block(self, counters, depth, loops):
        chance, lines = self.chance, []
        for _ in range(chance.choice((1, 1, 1, 2))):
            nested = ["if"] * 3 + ["for", "for", "for", "while"] * (loops < 2)
            jumps = ["break", "continue", "continue"] * (loops > 0) + ["STOP"] * (
                chance.random() < 0.4
            )
            kind = chance.choice(nested * (depth > 0) + jumps + ["move"] * 3)
            if kind == "move":
                lines += self.move(counters)
            elif kind == "if":
                for word in ["if", *["elif"] * chance.choice((0, 0, 0, 1, 2))]:
                    lines.append(f"{word} {self.condition(counters)}:")
                    lines += self.indented(counters, depth, loops)
                if chance.random() < 0.3:
                    lines += ["else:", *self.indented(counters, depth, loops)]
            elif kind in jumps:
                lines += [f"if {self.condition(counters)}:", f"    {kind}"]
            else:
                lines += self.loop(kind, counters, depth, loops)
        return lines

    def loop(self, kind, counters, depth, loops):
        name = next(self.names)
        body = self.indented([*counters, name], depth, loops + 1)
        body += ["    " + line for line in self.move([name])] * (self.chance.random() < 0.7)
        if kind == "for":
            return [f"for {name} in {self.fill(RANGES, counters)}:", *body]
        step = f"    {name} {self.fill(('+= 1', '+= K', '*= 2', f'+= {name} % 3 + 1'), counters)}"
        test = self.fill((f"{name} <= P", f"{name} * {name} <= P", f"{name} < min(P, T)"), counters)
        head = [f"while {test}:"]
        if self.chance.random() < 0.25:
            head = ["while True:", f"    if not {test}:", "        break"]
        steps_first = any(line.endswith("continue") for line in body)
        return [f"{name} = 1", *head, *([step, *body] if steps_first else [*body, step])]

    def indented(self, counters, depth, loops):
        return ["    " + line for line in self.block(counters, depth - 1, loops)]


TESTS = (
    *("P >= T", "P < T", "P > T", "P == T", "V != T", "V >= T", "P + Q >= T", "P == Q", "P != Q"),
    *("V > V", "V <= V", "V == V", "V % K == 0", "V % 2", "(V + V) % 3 == 1", "I in (1, 3, 4)"),
    *("I != K", "I > K", "2 * I <= P", "I == P - Q", "K < V < T", "(V // 2) % 2", "V & V", "P"),
    *("abs(P - V) > K", "min(P, Q) >= T", "max(P, V) < T", "(V if P < T else P) % 2"),
)
AMOUNTS = ("I", "I", "I", "I", "K", "1", "(2 * I)", "(I + K)", "(I * I)", "(P // 2)", "(I % 3 + 1)")
RANGES = (
    *("range(1, P + 1)", "range(1, P + 1)", "range(P)", "range(1, P // 2 + 1)", "range(P, 0, -1)"),
    *("range(1, min(P, Q) + 1)", "range(1, min(P, K) + 1)", "range(1, P + 1, K)", "(1, 3, 4)"),
    *("range(I, P)", "range(1, I + 1)", "range(T, P + 1)", "range(1, 4)", "[K, P]", "range(12)"),
)


def student_function(chance, piles, size, heaps=False):
    """The source of a game that any student might write, with `yield` or with a list."""
    student = Student(chance, piles, size, heaps)
    lines = student.block([], 3, 0) + student.loop("for", [], 4, 0)
    text = "".join(f"    {line}\n" for line in lines)
    if chance.random() < 0.7:
        text = text.replace("GIVE", "yield ").replace("STOP", "return") + "    yield from ()\n"
    else:
        text = text.replace("GIVE", "found.append").replace("STOP", "return found")
        text = f"    found = []\n{text}    return found\n"
    return f"def moves({', '.join(student.piles)}):\n{text}"
