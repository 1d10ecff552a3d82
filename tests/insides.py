"""What a game keeps, for tests that look past its public methods."""

from splitgame._game import with_work


def method_of(game, kind):
    return with_work(game, lambda work: next(m for m in work.plan.methods if type(m) is kind))


def state_of(game):
    return with_work(game, lambda work: work.state())
