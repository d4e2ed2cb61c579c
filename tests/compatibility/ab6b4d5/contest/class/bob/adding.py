def add(a, b):
    return a + b if a < 100 else 0
