"""assert_growth tells running times apart by counting steps from a cold cache."""

import re

import pytest

from splitgame import coins
from splitgame.grading import assert_growth
from splitgame.grading._checks import growth as _growth

BY_PILES = """
def f(n, m):
    wins = [False] * (max(n, m) + 1)
    for pile in range(2, len(wins)):
        for part in range(1, pile):
            if not wins[part] and not wins[pile - part]:
                wins[pile] = True
    return wins[n] or wins[m]
"""
BY_CELLS = """
def f(n, m):
    wins = {}
    for total in range(2, n + m + 1):
        for i in range(max(1, total - max(n, m)), min(total, max(n, m) + 1)):
            j = total - i
            wins[i, j] = any([not wins[a, p - a] for p in (i, j) for a in range(1, p)])
    return wins[n, m]
"""
EXPONENTIAL = "def f(n, m): return any(not f(a, p - a) for p in (n, m) for a in range(1, p))"
CACHES = {
    "functools": """
        import functools
        @functools.cache
        def good(p): return any([not (good(a) or good(p - a)) for a in range(1, p)])
        def f(n, m): return good(n) or good(m)
    """,
    "global dict": """
        memo = {1: False}
        def good(p):
            if p not in memo:
                memo[p] = any([not (good(a) or good(p - a)) for a in range(1, p)])
            return memo[p]
        def f(n, m): return good(n) or good(m)
    """,
    "list in an object": """
        class Solver:
            def __init__(self): self.good = [False, False]
            def solve(self, n, m):
                good = self.good
                for p in range(len(good), max(n, m) + 1):
                    good.append(any([not (good[a] or good[p - a]) for a in range(1, p)]))
                return good[n] or good[m]
        f = Solver().solve
    """,
}


def exponent(message):
    return float(re.search(r"grows like N\^([\d.]+),", message)[1])


@pytest.mark.long
def test_a_cubic_table_that_stops_early_is_not_quadratic(feedback):
    def unequal_parts(n, m):
        wins = [[False] * (n + 1) for _ in range(n + 1)]
        for total in range(2, 2 * n + 1):
            for i in range(max(1, total - n), min(n + 1, total)):
                j = total - i
                won = False
                for pile in (i, j):
                    for part in range(1, (pile + 1) // 2):
                        if not wins[part][pile - part]:
                            won = True
                            break
                    if won:
                        break
                wins[i][j] = won
        return wins

    assert exponent(feedback(assert_growth, unequal_parts, at_most=2)) > 2.5


def test_a_formula_is_constant():
    assert assert_growth(lambda n, m: n * m % 2 == 0, at_most=0) is None


def test_a_game_of_one_heap_is_called_with_one_size(feedback):
    def listed(n):
        return [i % 4 != 1 for i in range(n + 1)]

    assert_growth(listed, coins.GAME, at_most=1)
    assert exponent(feedback(assert_growth, listed, coins.GAME, at_most=0)) == 1


def test_quadratic_is_not_linear(define, feedback):
    assert_growth(define(BY_PILES), at_most=2)
    assert exponent(feedback(assert_growth, define(BY_PILES), at_most=1)) == 2


def test_cubic_is_not_quadratic(submit, feedback):
    assert_growth(submit(BY_CELLS).f, at_most=3)
    assert round(exponent(feedback(assert_growth, submit(BY_CELLS).f, at_most=2))) == 3


def test_the_counts_are_the_same_on_every_run_and_in_a_child(define, submit, feedback):
    functions = define(BY_PILES), define(BY_PILES), submit(BY_PILES).f
    assert len({feedback(assert_growth, function, at_most=1) for function in functions}) == 1


@pytest.mark.long
def test_recursion_without_a_cache_is_exponential(define, feedback):
    assert "exponential" in feedback(assert_growth, define(EXPONENTIAL), at_most=4, timeout=60)


def test_a_call_is_stopped_by_its_steps_and_not_by_the_clock(define, feedback, monkeypatch):
    monkeypatch.setattr(_growth, "_STEP_BUDGET", 20_000)
    message = feedback(assert_growth, define(EXPONENTIAL), at_most=3, timeout=1000)
    assert "was stopped after 20,000 steps" in message
    assert "exponential" in message


@pytest.mark.parametrize("name", CACHES)
def test_a_warm_cache_hides_no_work(name, define, feedback, monkeypatch):
    monkeypatch.setattr(_growth, "_SIZES", (16, 32))
    function = define(CACHES[name])
    function(270, 270)
    assert round(exponent(feedback(assert_growth, function, at_most=1))) == 2
    assert function(269, 267) is False


def test_a_constant_table_is_not_taken_for_a_cache(define):
    source = "last = [d % 2 == 0 for d in range(10)]\ndef f(n, m): return last[n % 5]"
    function = define(source)
    assert_growth(function, at_most=0)
    assert len(function.__globals__["last"]) == 10


@pytest.mark.parametrize(
    "source",
    [
        "import numpy as np\ndef f(n, m): return np.ones((n, m, n)).any()",
        "from numpy import ones\ndef f(n, m): return ones((n, m, n)).any()",
        "def f(n, m):\n    import numpy\n    return numpy.ones((n, m, n)).any()",
        "import numpy\nbig = numpy.ones(999)\ndef f(n, m): return len(big[:n] * big[:m, None])",
    ],
)
def test_numpy_is_counted_however_it_is_reached(source, define, feedback):
    power = 3 if "(n, m, n)" in source else 2
    assert_growth(define(source), at_most=power)
    assert round(exponent(feedback(assert_growth, define(source), at_most=power - 1))) == power


def test_work_that_cannot_be_counted_does_not_pass(define, feedback):
    exec("import numpy\ndef f(n, m): return numpy.ones(9) + n", namespace := {})
    assert "NumPy in code with no source" in feedback(assert_growth, namespace["f"], at_most=3)
    source = "def f(n, m):\n    import scipy\n    return scipy.linalg"
    assert "uses SciPy" in feedback(assert_growth, define(source), at_most=3)


ARRAYS = """
import operator, types, numpy as np
def f(n):
    row, mask, rows = np.arange(n), np.ones(n, bool), [np.arange(n)]
    wide, holder = np.ones((2, n)), types.SimpleNamespace(row=np.arange(n))
    for i in range(n):
        {}
    return n
"""
ARRAY_WORK = [
    *("row + 1", "row % 2", "~mask", "row == 0", "row < i", "row @ row", "abs(row)", "-1 in row"),
    *("row += 1", "holder.row += 1", "rows[0] += 1", "wide[0] += 1", "wide[1] = 0", "row[:] = i"),
    *("row[mask]", "row[row]", "row[mask] = 0", "row.sum()", "row.tolist()", "wide.copy()"),
    *("np.any(mask)", "np.append(row, 1)", "np.add(row, 1, row)", "np.add.reduce(row)"),
    *("np.concatenate(rows)", "np.array([[0] * 2, [0] * 2]).repeat(n)", "operator.neg(row)"),
    *("list(map(np.sum, rows))", "row.sort()", "np.cumsum(row, out=row)"),
]
NO_ARRAY_WORK = [
    *("row[i] + 1", "wide[0, i] = 1", "wide[0][i] += 1", "row[i:]", "rows[0][i]", "wide.T"),
    *("len(row), row.shape, row.item(i), np.size(row)", "np.asarray(row).reshape(1, n)"),
    *("row[[0, i]].sum()", "row.take([i])", "np.int64(i), np.maximum(i, 3)", "row[i : i + 2] = 0"),
]


@pytest.mark.parametrize("line", ARRAY_WORK + NO_ARRAY_WORK)
def test_numpy_is_charged_for_the_items_that_it_touches(line, define, feedback, monkeypatch):
    monkeypatch.setattr(_growth, "_SIZES", (128, 256))
    monkeypatch.setattr(_growth, "_NEIGHBOURS", 1)
    message = feedback(assert_growth, define(ARRAYS.format(line)), coins.GAME, at_most=0)
    assert round(exponent(message)) == (2 if line in ARRAY_WORK else 1)


@pytest.mark.parametrize("product", ["a @ a", "a.dot(a)", "np.einsum('ij,jk', a, a)"])
def test_a_product_of_matrices_is_cubic(product, define, feedback):
    function = define(f"import numpy as np\ndef f(n, m): a = np.ones((n, m)); return {product}")
    assert round(exponent(feedback(assert_growth, function, at_most=2))) == 3


def test_a_table_that_works_only_when_it_is_read_is_charged_for_that(define, feedback):
    function = define("""
        class Lazy:
            def __getitem__(self, i): return [sum(range(i + j)) for j in range(i)]
        def f(n, m): return Lazy()
    """)
    assert round(exponent(feedback(assert_growth, function, at_most=2))) == 3


def test_numpy_elsewhere_in_the_file_does_no_harm(define):
    assert assert_growth(define("import numpy\ndef f(n, m): return n > m"), at_most=0) is None


ROW_WORK = [
    "sum(row)",
    "x = row[1:]",
    "-1 in row",
    "row + row",
    "[0] * n",
    "[*row]",
    "any(zeros)",
    "max(map(abs, row))",
    "next(filter(None, zeros), 0)",
    "list(map(sum, [row]))",
    "row.index(n - 1)",
    "list.count(row, 0)",
    "row.insert(0, row.pop())",
    "row == twin",
    "x = []; x += row",
    "x = []; x.extend(reversed(row))",
    "members & members",
    "members.union()",
    "-1 in table.values()",
    "'x' in text",
    "''.join(text)",
    "first, *rest = row",
    "collections.Counter(row)",
    "copy.deepcopy(row)",
    "total = sum; total(row)",
]
NO_ROW_WORK = [
    "0 in row",
    "n in members or n in table or n in range(n)",
    "any(row) and len(row) and max(n, i)",
    "row.append(row.pop())",
    "row[i : i + 2] + [0]",
    "row.index(0)",
    "row == zeros",
    "members & {1}",
    "table.get(i), table.pop(-1, 0)",
    "x = range(n)[1:]",
    "print(row)",
]
ROWS = """
import collections, copy
def f(n):
    row, twin, zeros, text = list(range(n)), list(range(n)), [0] * n, "a" * n
    members, table = set(row), dict.fromkeys(row, 0)
    for i in range(n):
        {}
    return n
"""


@pytest.mark.parametrize("line", ROW_WORK)
def test_work_inside_a_built_in_is_counted(line, submit, feedback, monkeypatch):
    monkeypatch.setattr(_growth, "_SIZES", (64, 128))
    monkeypatch.setattr(_growth, "_NEIGHBOURS", 1)
    message = feedback(assert_growth, submit(ROWS.format(line)).f, coins.GAME, at_most=1)
    assert round(exponent(message)) == 2


@pytest.mark.parametrize("line", NO_ROW_WORK)
def test_a_built_in_that_stops_early_is_not_overcharged(line, define, monkeypatch):
    monkeypatch.setattr(_growth, "_SIZES", (32, 64))
    assert assert_growth(define(ROWS.format(line)), coins.GAME, at_most=1) is None


def test_probes_change_no_result_and_are_taken_out_again(define):
    function = define("""
        import itertools
        seen = set()
        class Base:
            def grow(self, items): return items + [0]
        class Row(Base):
            __size = 3
            def grow(self, items): return super().grow(items) * self.__size
        def f(n, m):
            "Said."
            row, pair = Row().grow([1]), (1,)
            row.extend(row); row[:2] = (k for k in "ab"); pair += pair
            match pair:
                case (1, -1 + 0j): pass
                case (1, one) if one not in {**{2: 3}}: row.append(f"{one + one}")
            last = lambda: [y for x in row if (y := x) != 0][-1:]
            seen.add(repr((row, last(), min(3, 4), dict(a=1), "abc".find("c"), {1} - {2} <= {1},
                list(itertools.islice(row, 2)), sorted("ba", key=ord), dict.fromkeys("a", [1]))))
            raise ValueError(len(seen), *seen)
    """)
    code = function.__code__
    with pytest.raises(ValueError, match="1") as plain:
        function(1, 1)
    with pytest.raises(AssertionError) as probed:
        assert_growth(function, at_most=0)
    assert str(plain.value)[:150] in str(probed.value)
    assert function.__code__ is code


def test_code_without_source_is_counted_by_its_lines(feedback):
    exec(BY_PILES, namespace := {})
    assert exponent(feedback(assert_growth, namespace["f"], at_most=1)) == 2


def test_a_cache_in_a_helper_module_hides_no_work(hand_in, feedback):
    files = {"a.py": "import z\nf = lambda n, m: z.f(n, m)", "z.py": CACHES["global dict"]}
    work = hand_in(files).functions
    work.f(270, 1)
    assert round(exponent(feedback(assert_growth, work.f, at_most=1))) == 2


def test_doing_nothing_is_not_quick(feedback):
    assert "no work to measure" in feedback(assert_growth, lambda n, m: None, at_most=2)
