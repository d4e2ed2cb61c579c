"""A class and its work: whose each file is, what is left to grade, and the gradebook."""
