"""`testgen statement`: a statement or a booklet, ready to print."""
