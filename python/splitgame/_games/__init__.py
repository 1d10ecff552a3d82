"""The rulesets, one to a file, and the solvers that they keep."""
