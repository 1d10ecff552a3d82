"""What every game is made of: a ruleset, its methods, sequences and periods."""
