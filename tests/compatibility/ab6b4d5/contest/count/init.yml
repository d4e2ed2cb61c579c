checker: linecount
test_cases:
- {in: 1.in, out: 1.out, points: 20}
