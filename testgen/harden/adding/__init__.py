"""Places new tests in groups, and writes them into the plan."""
