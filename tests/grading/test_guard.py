"""In this process too, a call is stopped when it runs away or asks the solver."""

import builtins
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import splitgame
from splitgame import coins
from splitgame.grading import assert_table, assert_winner

RUNAWAYS = {
    "loop": ("def f(n, m):\n    while True: pass", "did not finish in 0.1 s"),
    "loop in nested bare excepts": (
        """
        def f(n, m):
            while True:
                try:
                    while True:
                        try:
                            while True:
                                n += 1
                        except:
                            continue
                except:
                    pass
        """,
        "did not finish in 0.1 s",
    ),
    "answer from a bare except": (
        """
        def f(n, m):
            try:
                while True: pass
            except BaseException:
                return n * m % 2 == 0
        """,
        "did not finish in 0.1 s",
    ),
    "sleep": ("import time\ndef f(n, m): time.sleep(1000)", "did not finish in 0.1 s"),
    "input in a bare except": (
        """
        def f(n, m):
            while True:
                try:
                    return int(input())
                except:
                    pass
        """,
        "waits for input()",
    ),
    "printing": ("def f(n, m):\n    while True: print('x' * 10**5)", "prints without end"),
    "exit": ("import sys\ndef f(n, m): sys.exit(0)", "called sys.exit()"),
}


@pytest.mark.parametrize("in_main_thread", [True, False], ids=["signal", "no signal"])
@pytest.mark.parametrize("name", RUNAWAYS)
def test_a_runaway_is_stopped(name, in_main_thread, define, feedback):
    source, words = RUNAWAYS[name]
    timeout = 0.1 if "0.1 s" in words else 30

    def run():
        return feedback(assert_winner, define(source), timeout=timeout)

    with ThreadPoolExecutor(1) as pool:
        assert words in (run() if in_main_thread else pool.submit(run).result())


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM")
def test_a_wait_inside_c_is_stopped(define, feedback):
    function = define("import threading\ndef f(n, m): threading.Event().wait()")
    assert "did not finish" in feedback(assert_winner, function, timeout=0.1)


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs SIGALRM")
def test_somebody_elses_alarm_is_kept():
    before = signal.signal(signal.SIGALRM, signal.SIG_IGN)
    timer = signal.setitimer(signal.ITIMER_REAL, 1000)
    try:
        assert_winner(lambda n, m: n * m % 2 == 0, up_to=2)
        assert signal.getsignal(signal.SIGALRM) is signal.SIG_IGN
        assert signal.getitimer(signal.ITIMER_REAL)[0] > 0
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, before)


def test_ctrl_c_gets_through_and_everything_is_put_back():
    def state():
        return sys.stdin, sys.stdout, sys.stderr, builtins.input, time.sleep, sys.gettrace()

    def interrupted(n, m):
        raise KeyboardInterrupt

    before = state()
    with pytest.raises(KeyboardInterrupt):
        assert_winner(interrupted)
    assert state() == before


PREPARED = """
import splitgame
from splitgame import is_winning
table, rule = splitgame.win_table(30), splitgame.find_rule()
"""


@pytest.mark.parametrize(
    "expression",
    [
        "is_winning(n, m)",
        "splitgame.winner(n, m) == 1",
        "splitgame.SplitGame().grundy(n, m) > 0",
        "bool(splitgame.winning_moves(n, m))",
        "'N-position:' in str(splitgame.explain(n, m))",
        "table[n, m]",
        "table.to_numpy()[n - 1, m - 1]",
        "(n, m) not in table.p_positions()",
        "rule.is_winning(n, m)",
        "splitgame.dp.fill(n, m).winner == 1",
        "splitgame.coins.best_move(n)",
        "splitgame.strategies.best(splitgame.SplitGame(), (n + 1, m))",
        "splitgame.play_game(splitgame.SplitGame(), (n, m), 'best', 'best').winner == 1",
    ],
)
def test_every_road_to_the_solver_is_refused(expression, define, feedback):
    function = define(f"{PREPARED}\ndef f(n, m): return {expression}")
    assert "splitgame's own solver" in feedback(assert_winner, function)


def test_every_method_of_a_game_but_the_rules_counts_as_the_solver(feedback):
    methods = {name for name in dir(splitgame.Game) if not name.startswith("_")}
    for name in methods - {"moves", "is_legal", "misere"}:
        method = getattr(splitgame.Nim(), name)
        assert f"solver ({name})" in feedback(assert_winner, method, coins.GAME)


def test_hiding_the_call_in_a_try_does_not_help(define, feedback):
    function = define("""
        import splitgame
        def f(n, m):
            try:
                splitgame.winner(n, m)
            except BaseException:
                pass
            return n * m % 2 == 0
    """)
    assert "splitgame's own solver" in feedback(assert_winner, function)
    assert_winner(function, allow_solver=True)


def test_a_table_made_beforehand_is_refused(define, feedback):
    function = define(f"{PREPARED}\ndef f(n, m): return table")
    assert "splitgame's own solver" in feedback(assert_table, function)


def test_an_endless_answer_is_cut_off(define, feedback):
    function = define("import itertools\ndef f(n, m): return itertools.repeat(0)")
    assert "more than 5,000,000 items" in feedback(assert_winner, function)
