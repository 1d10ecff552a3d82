"""Misère play of heap games: the genus and the quotient."""
