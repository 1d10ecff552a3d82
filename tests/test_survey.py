"""Surveys of many games."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import oracle
import pytest
from distributed import Client, LocalCluster

from splitgame import CustomGame, Octal, Subtraction, Wythoff, survey

GAMES = [Octal("0.77"), Wythoff(), CustomGame(lambda n: []), Octal("0.6"), Subtraction({1, 2})]


def assert_rows_are_right(rows):
    largest = max(oracle.nim_sequence(oracle.octal_remains("0.6"), 400))
    assert [row.game for row in rows] == GAMES
    assert [rows[i][1:] for i in (0, 3, 4)] == [
        (71, 12, 8, None),
        (None, None, largest, None),
        (0, 3, 2, None),
    ]
    assert rows[1].error.startswith("NotImplementedError: no periodicity theorem")
    assert rows[2].error
    assert rows[2].period is None


def test_one_games_failure_loses_no_other_row():
    assert_rows_are_right(survey(iter(GAMES), 400))


def test_it_runs_in_other_processes():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_rows_are_right(survey(GAMES, 400, executor=pool))


def test_it_runs_on_a_dask_cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 2}
    with LocalCluster(n_workers=1, **options) as cluster, Client(cluster) as client:
        assert_rows_are_right(survey(GAMES, 400, executor=client.get_executor()))
        with pytest.raises(TypeError, match="get_executor"):
            survey(GAMES[:1], 400, executor=client)


def test_it_displays_and_converts():
    rows = survey(GAMES, 400)
    assert "&lt;lambda&gt;" in rows._repr_html_()
    assert "2 of 5" in repr(rows)
    frame = rows.to_pandas()
    assert frame["period"].dropna().tolist() == [12, 3]
    assert list(frame.columns) == ["game", "preperiod", "period", "largest_value", "error"]
    assert len(survey([], 10).to_pandas()) == 0


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="must hold games"):
        survey(["0.77"], 100)
    with pytest.raises(TypeError, match="limit must be a whole number"):
        survey(GAMES, 1e6)
