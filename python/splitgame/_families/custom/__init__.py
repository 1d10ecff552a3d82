"""Games whose moves a Python function lists."""
