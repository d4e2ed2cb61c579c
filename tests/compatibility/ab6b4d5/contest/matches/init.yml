checker: {name: linematches, args: {point_distribution: [1, 1]}}
test_cases:
- {in: 1.in, out: 1.out, points: 20}
