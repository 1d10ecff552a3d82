"""Learning, proving and saying the rule of a game. docs/mathematics.md shows why it is sound."""
