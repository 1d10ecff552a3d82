"""Pickles of the first release name this module."""

from ._model.periods import Proof

__all__ = ["Proof"]
