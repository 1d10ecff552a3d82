"""Never a false proof: traps past the table, changed automata, and random games."""

import itertools
import math
import random

import numpy as np
import pytest
import rule_games
from oracle import Oracle

import splitgame
from splitgame import CustomGame, HeapGame, LimitError
from splitgame._functions.reader import read_moves
from splitgame._proofs import numerations
from splitgame._proofs.automata import Automaton, Transitions
from splitgame._proofs.patterns import Pattern
from splitgame._proofs.proof import Prover
from splitgame._results.rule import losing_of

FAR = 10**6


def late_move(n):
    if n >= 1:
        yield n - 1
    if n > FAR:
        yield n - 2


def late_cycle(n):
    if n >= 1:
        yield n - 1
    if n == 10**9:
        yield n + 1


def test_a_rule_that_changes_past_the_table_is_not_proved():
    game = CustomGame(late_move)
    assert game.find_rule(2**8) is None
    assert game.prove(loses=lambda n: n % 2 == 0).counterexample == (FAR + 2,)
    assert game.prove(loses=lambda n: n % 2 == 0 if n <= FAR else (n - FAR) % 3 == 0)


def test_a_cycle_among_large_piles_is_not_proved():
    # The even piles do meet the recurrence, so only the proof that play ends stands in the way.
    game = CustomGame(late_cycle)
    assert game.find_rule() is None
    with pytest.raises(NotImplementedError, match="play ends"):
        game.prove(loses=lambda n: n % 2 == 0)


@pytest.mark.parametrize("odd_one", [(10**100 + 1, 7), (4, 2**70)])
def test_a_guess_that_is_wrong_at_one_huge_position_is_refuted_there(odd_one):
    verdict = splitgame.prove(loses=lambda n, m: (n % 2 == m % 2 == 1) != ((n, m) == odd_one))
    assert (bool(verdict), verdict.holds, verdict.counterexample) == (False, False, odd_one)


def test_the_counterexample_is_wrong_and_not_just_beside_what_is_wrong():
    def climb(n):
        return [n + step for step in (1, 2) if n + step <= 1000]

    # The guess breaks the recurrence at 499 too, where it is right.
    verdict = CustomGame(climb).prove(loses=lambda n: n > 1000 or n % 3 == 1 or n == 500)
    assert verdict.counterexample == (500,)


def test_symmetry_is_never_assumed():
    def lopsided(a, b):
        yield from rule_games.two_pile_nim(a, b)
        if a == FAR and b == FAR + 1:
            yield 0, 0
        if a == b == FAR:
            yield 1, 1

    game = CustomGame(lopsided, symmetric=True)
    assert game.prove(loses=lambda a, b: a == b).counterexample == (FAR, FAR)


def raises_late(n):
    if n:
        yield n - 1 + 0 // (n - FAR)


def negative_late(n):
    if n:
        yield n - 1 if n != FAR else -2


def floats(n):
    if n:
        yield int(n / 2)


def grows_late(n):
    yield n - 1 if n != FAR else n + 1


@pytest.mark.parametrize(
    ("game", "error", "words"),
    [
        (CustomGame(raises_late), NotImplementedError, "1000000"),
        (CustomGame(negative_late), ValueError, r"from \(1000000,\)"),
        (CustomGame(floats), NotImplementedError, "n / 2"),
        (HeapGame(grows_late), NotImplementedError, "no smaller"),
    ],
)
def test_a_function_that_goes_wrong_among_large_piles_has_no_rule(game, error, words):
    with pytest.raises(error, match=words):
        game.find_rule()


def test_a_limit_is_never_read_as_holds(settings, monkeypatch):
    def parity(n, m):
        return n % 2 and m % 2 and n % 1009 + m % 1013 != 2020

    settings.max_bytes = 10**5
    with pytest.raises(LimitError, match="max_bytes"):
        splitgame.SplitGame().prove(loses=parity)
    settings.max_bytes = 2**30
    monkeypatch.setattr(numerations, "MOST_STATES", 1000)
    with pytest.raises(LimitError, match="states"):
        splitgame.SplitGame().prove(loses=parity)


def test_a_proof_is_dropped_when_the_function_changes():
    takes = [1]
    game = CustomGame(lambda n: [n - take for take in takes if take <= n])
    assert game.find_rule().period == 2
    takes.append(2)
    assert (game.find_rule().period, game.is_winning(10**100)) == (3, True)


# ---- Changed automata ----


def changes(table):
    """Every table that differs in one transition, or in whether one state accepts."""
    targets, accepts = table
    for state in range(len(accepts)):
        yield Transitions(targets, accepts ^ (np.arange(len(accepts)) == state))
        for letter, target in itertools.product(range(targets.shape[1]), range(len(accepts))):
            if target != targets[state, letter]:
                changed = targets.copy()
                changed[state, letter] = target
                yield Transitions(changed, accepts)


def without_padding(table):
    """The same set of positions, where each is read with no zeros after its longest pile."""
    targets, accepts = table
    # A state is now one of the old, and whether the last letter that was not zeros accepted.
    rows = 2 * np.repeat(targets, 2, axis=0) + np.repeat(accepts[targets], 2, axis=0)
    rows[:, 0] = 2 * np.repeat(targets[:, 0], 2) + np.tile([0, 1], len(accepts))
    ends = np.tile([False, True], len(accepts))
    start = int(accepts[0])
    return Transitions(
        np.vstack([rows[start], rows]).astype(np.uint32) + 1, np.r_[ends[start], ends]
    )


@pytest.mark.parametrize(
    "name",
    [
        "split",
        "take_at_most_half",
        *(
            pytest.param(name, marks=pytest.mark.long)
            for name in ("nim", "cyclic_nimhoff", "two_row_chomp", "single_delete_nim_3", "wythoff")
        ),
    ],
)
def test_each_change_to_a_proved_automaton_is_refuted_or_changes_nothing(name):
    (entry,) = (entry for entry in rule_games.GAMES if entry.name == name)
    game = CustomGame(entry.moves, misere=entry.misere, min_pile=entry.min_pile)
    proved = losing_of(game.find_rule(piles=entry.piles)).pattern
    prover = Prover(
        read_moves(entry.moves, entry.piles, entry.min_pile), entry.min_pile, entry.misere
    )
    sizes = range(entry.min_pile, entry.min_pile + round(2 ** (10 / entry.piles)))
    refuted = 0
    for table in changes(proved.transitions):
        automaton = Automaton.of(range(entry.piles), without_padding(table))
        changed = Pattern(proved.numeration, automaton, entry.piles)
        if wrong := prover.counterexample(changed):
            assert (wrong in changed) != bool(entry.loses(*wrong))
            refuted += 1
        else:
            assert not changed.from_pile(entry.min_pile).automaton ^ proved.automaton
            box = itertools.product(sizes, repeat=entry.piles)
            assert all((position in changed) == bool(entry.loses(*position)) for position in box)
    assert refuted >= proved.automaton.size


# ---- Random games ----


def random_game(chance, piles):
    """Leaps and slides that lower the total, some of them only at certain sizes."""
    moves = []
    while len(moves) < chance.randint(2, 4):
        step = tuple(chance.randint(-1, 4 - piles) for _ in range(piles))
        modulus, above = chance.choice([1, 1, 2, 3]), chance.choice([0, 0, 0, 5, 50])
        if sum(step) > 0:
            moves.append((step, chance.choice([1, 1, 2, None]), modulus, above))

    def options(*position):
        for step, most, modulus, above in moves:
            if position[0] % modulus == 0 and position[-1] >= above:
                for times in range(1, (most or sum(position)) + 1):
                    left = tuple(pile - times * by for pile, by in zip(position, step))  # noqa: B905
                    if min(left) >= 0:
                        yield left

    return options


@pytest.mark.parametrize(
    ("seeds", "least_proved"),
    [(range(1), 1), pytest.param(range(1, 13), 4, marks=pytest.mark.long)],
)
def test_the_rules_of_random_games_hold_well_past_the_tables(seeds, least_proved):
    proved = 0
    for seed in seeds:
        chance, piles = random.Random(seed), 1 + seed % 2
        options, misere = random_game(chance, piles), seed % 3 == 0
        # The limit keeps the tables below a third of the size that is checked.
        limit, side = (256, 900) if piles == 1 else (32, 100)
        rule = CustomGame(options, misere=misere).find_rule(limit, piles=piles)
        if rule:
            proved += 1
            oracle = Oracle(lambda position: options(*position), misere)  # noqa: B023
            lost = rule.formula and eval(rule.formula, {"math": math})
            for position in sorted(itertools.product(range(side), repeat=piles), key=sum):
                assert rule.is_winning(*position) == oracle.wins(position), (seed, position)
                assert not lost or bool(lost(*position)) != oracle.wins(position), (seed, position)
    assert proved >= least_proved
