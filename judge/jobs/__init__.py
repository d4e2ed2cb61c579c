"""Many submissions: grading them here or on workers, and keeping the results."""
