"""When anything that a function refers to changes, no answer comes from the old rules."""

import collections
import dataclasses
import functools
import importlib
import operator
import pickle
import sys
import threading
import types

import numpy as np
import pytest
from insides import state_of
from random_rules import defined

import splitgame
from splitgame import CustomGame, HeapGame, Nim, Sum, load
from splitgame._functions.version import Version


@dataclasses.dataclass
class Options:
    most: int = 2

    @property
    def limit(self):
        return self.most


def take_up_to(most, n):
    return range(max(0, n - most), n)


def taking(most, **names):
    return defined(f"def moves(n):\n    return range(max(0, n - {most}), n)", **names)


def by_global():
    moves = taking("round(K * 1.0)", K=2)
    return moves, lambda: moves.__globals__.update(K=3)


def by_array():
    array = np.array([[0, 2]])
    return taking("int(A[0, 1])", A=array), lambda: array.fill(3)


def by_large_dict():
    table = dict.fromkeys(range(1000), 2)
    return taking("T[999]", T=table), lambda: table.update({999: 3})


def by_nested_list():
    rows = [[2]]
    return taking("ROWS[0][0]", ROWS=rows), lambda: rows[0].insert(0, 3)


def by_property():
    options = Options()
    return taking("O.limit", O=options), lambda: setattr(options, "most", 3)


def by_class():
    class Base:
        most = 2

    class Rules(Base):
        def moves(self, n):
            return take_up_to(self.most, n)

    return Rules().moves, lambda: setattr(Base, "most", 3)


def by_own_attribute():
    moves = taking("moves.most")
    moves.most = 2
    return moves, lambda: setattr(moves, "most", 3)


def by_default():
    moves = defined("def moves(n, *, most=2):\n    return range(max(0, n - most), n)")
    return moves, lambda: moves.__kwdefaults__.update(most=3)


def by_new_code():
    moves = taking("2")
    return moves, lambda: setattr(moves, "__code__", taking("3").__code__)


def by_helper_of_a_module():
    module = types.ModuleType("settings")
    module.most = 2
    moves = taking("read(M)", M=module, read=lambda given: given.most)
    return moves, lambda: setattr(module, "most", 3)


def by_attribute_named_in_a_format():
    module = types.ModuleType("settings")
    module.most = 2
    return taking("int('{0.most}'.format(M))", M=module), lambda: setattr(module, "most", 3)


def by_attribute_named_in_an_object():
    module = types.ModuleType("settings")
    module.most = 2
    moves = taking("read(M)", M=module, read=operator.attrgetter("most"))
    return moves, lambda: setattr(module, "most", 3)


def by_import():
    sys.modules["rules_of_a_test"] = module = types.ModuleType("rules_of_a_test")
    module.MOST = 2
    moves = defined(
        "def moves(n):\n    from rules_of_a_test import MOST\n    return range(max(0, n - MOST), n)"
    )
    return moves, lambda: setattr(module, "MOST", 3)


def by_cached_partial():
    most = [2]
    helper = functools.lru_cache(0)(lambda given: most[given])
    return taking("f()", f=functools.partial(helper, 0)), lambda: most.insert(0, 3)


def by_attribute_of_a_cached_helper():
    helper = functools.cache(lambda: 0)
    helper.most = 2
    return taking("f.most", f=helper), lambda: setattr(helper, "most", 3)


def by_attribute_that_a_pickle_drops():
    counts = collections.Counter()
    counts.most = 2
    return taking("C.most", C=counts), lambda: setattr(counts, "most", 3)


def by_metaclass():
    meta = type("Meta", (type,), {"most": 2})
    return taking("C.most", C=meta("Rules", (), {})), lambda: setattr(meta, "most", 3)


def by_new_special_method():
    rules = type("Rules", (type("Base", (), {"__len__": lambda _: 2}),), {})
    return taking("len(R)", R=rules()), lambda: setattr(rules, "__len__", lambda _: 3)


def by_shadowed_builtin():
    moves = taking("abs(2)")
    return moves, lambda: moves.__globals__.update(abs=lambda _: 3)


def by_eval():
    moves = taking("eval('K')", K=2)
    return moves, lambda: moves.__globals__.update(K=3)


def by_object_with_a_lock():
    options = types.SimpleNamespace(most=2, lock=threading.Lock())
    return taking("O.most", O=options), lambda: setattr(options, "most", 3)


CHANGES = [value for name, value in list(globals().items()) if name.startswith("by_")]
each_change = pytest.mark.parametrize("make", CHANGES)


@each_change
@pytest.mark.parametrize("kind", [CustomGame, HeapGame])
def test_a_game_follows_a_change(make, kind):
    moves, change = make()
    game = kind(moves)
    assert (game.grundy(11), game.remoteness(12), game.moves(4)) == (2, 8, [(2,), (3,)])
    change()
    assert (game.grundy(11), game.remoteness(12), game.best_move(11)) == (3, 6, (8,))
    assert game.is_legal(2000, 1997)


@each_change
@pytest.mark.filterwarnings("ignore:.*saved work is left out")
def test_work_from_before_a_change_is_neither_saved_nor_loaded(make, tmp_path):
    moves, change = make()
    game = CustomGame(lambda n: moves(n) if n > 5000 else take_up_to(2, n))
    assert game.grundy(5001) == 5001 % 3
    game.save(tmp_path / "before.npz")
    change()
    game.save(tmp_path / "after.npz")
    right = CustomGame(game._ruleset.function).grundy(5001)
    assert right != 5001 % 3
    for name in ("before", "after"):
        assert load(tmp_path / f"{name}.npz", moves=game._ruleset.function).grundy(5001) == right


@pytest.mark.parametrize("make", CHANGES[:-2])
def test_the_same_rules_have_the_same_fingerprint(make):
    (one, _), (other, change) = make(), make()
    before = Version([one]).fingerprint()
    assert before is not None
    assert before == Version([other]).fingerprint()
    change()
    assert before != Version([other]).fingerprint()


@pytest.mark.parametrize("misere", [False, True])
def test_a_sum_follows_its_games(misere):
    moves, change = by_global()
    game, position = Sum(CustomGame(moves), Nim(), misere=misere), ((30,), (2,))
    before = game.grundy(position), game.remoteness(position)
    change()
    new = Sum(CustomGame(moves), Nim(), misere=misere)
    assert (game.grundy(position), game.remoteness(position)) != before
    assert game.optimal_line(position) == new.optimal_line(position)


def test_a_rule_and_a_quotient_go_with_their_version():
    moves = taking("K", K=2)
    game = HeapGame(moves)
    assert (game.is_winning(10**30 + 2), game.misere_quotient(3).order) == (False, 6)
    moves.__globals__["K"] = 1
    assert (game.is_winning(10**30 + 1), game.misere_quotient(3).order) == (True, 2)


def test_a_module_that_is_reloaded_in_place_is_followed_each_time(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    text = "def moves(n):\n    return range(max(0, n - {}), n)\n"
    (file := tmp_path / "reloaded_rules.py").write_text(text.format(1))
    module = importlib.import_module("reloaded_rules")
    game = CustomGame(old := module.moves)
    for most in (2, 3, 4):
        file.write_text(text.format(most))
        old.__code__ = importlib.reload(module).moves.__code__  # as %autoreload does
        assert game.grundy(59) == 59 % (most + 1)
    del sys.modules["reloaded_rules"]


@pytest.mark.parametrize("log", ["calls.append(n)", "seen[n] = seen.get(n, 0) + 1"])
def test_a_function_that_logs_its_calls_keeps_its_work(log):
    calls, seen = [], {}
    game = CustomGame(
        defined(f"def moves(n):\n    {log}\n    return range(n)", calls=calls, seen=seen)
    )
    assert game.grundy(30) == 30
    before = len(calls) + sum(seen.values())
    assert (game.grundy(20), game.winner(30), len(calls) + sum(seen.values())) == (20, 1, before)


def test_work_lasts_one_call_where_something_cannot_be_compared():
    game = CustomGame(by_object_with_a_lock()[0])
    assert game.optimal_line(7) == [(7,), (6,), (4,), (3,), (1,), (0,)]
    assert not any(array.size for array in state_of(game).values())


def test_a_result_never_asks_its_game_again():
    moves = taking("K", K=3)
    game = CustomGame(moves)
    results = [
        game.move_table(12),
        game.check_rule(12, loses=lambda n: n % 5 == 0),
        splitgame.play_game(game, 7, "best", "best"),
        game.find_rule(),
    ]
    again = [game.move_table(12), game.check_rule(12, loses=lambda n: n % 5 == 0)]
    shown = list(map(repr, results))
    moves.__globals__["K"] = 1
    assert list(map(repr, results)) == shown
    assert again[0].p_positions() == [(0,), (4,), (8,), (12,)]
    assert "(4,) is a P-position" in repr(pickle.loads(pickle.dumps(again[1])))


def test_a_cache_that_is_cleared_is_a_change():
    helper = functools.cache(defined("def moves():\n    return K", K=2))
    game = splitgame.CustomGame(taking("f()", f=helper))
    assert game.grundy(30) == 0
    helper.__wrapped__.__globals__["K"] = 3
    assert game.grundy(30) == 0  # as the function itself still has it
    helper.cache_clear()
    assert game.grundy(30) == 2


def test_a_function_that_reads_a_file_follows_it(tmp_path):
    (path := tmp_path / "most.txt").write_text("2")
    game = splitgame.CustomGame(taking("int(P.read_text())", P=path))
    assert game.grundy(30) == 0
    path.write_text("3")
    assert game.grundy(30) == 2


def test_a_change_by_another_thread_during_a_call_is_not_forgiven():
    def change():
        moves.__globals__["K"] = 3

    moves = taking("round(K + pause(n))", K=2)
    moves.__globals__["pause"] = lambda n: n == 20 and bool(change())
    game = CustomGame(moves)
    game.grundy(30)
    assert game.grundy_table(30).to_numpy().tolist() == [n % 4 for n in range(31)]


def test_a_function_that_counts_its_calls_keeps_its_work_whoever_calls_it():
    source = "def moves(n):\n    global calls\n    calls += 1\n    return range(max(0, n - 2), n)"
    moves = defined(source, calls=0)
    game = CustomGame(moves)
    game.grundy(300)
    moves(5)
    before = moves.__globals__["calls"]
    assert game.grundy(299) == 2
    assert moves.__globals__["calls"] == before


@dataclasses.dataclass(frozen=True, slots=True)
class Frozen:
    takes: tuple[int, ...]


@functools.cache
def annotated(n: int) -> list[int]:
    return [n]


@pytest.mark.parametrize(
    "held",
    [
        Frozen((1, 2)),
        {1: 2}.keys(),
        types.MappingProxyType({1: 2}),
        np.arange(9)[::2],
        annotated,
        list[int],
    ],
)
def test_ordinary_objects_can_be_compared(held):
    assert Version([taking("2 + (H is None)", H=held)]).is_current()
