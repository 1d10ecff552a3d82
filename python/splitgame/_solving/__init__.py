"""The planner, and the ways of solving that serve any ruleset."""
