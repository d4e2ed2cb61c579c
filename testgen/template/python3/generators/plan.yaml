version: 2
seed: 1
solution: submissions/accepted/fast.py # writes the answers
naive: submissions/time_limit_exceeded/naive.py # must agree, wherever it can finish
naive_seconds: 1

# One line for each test: a generator in this folder with its arguments, or the input itself.
tests:
  sample/1: {input: "5\n2 -3 4 -1 2", answer: "5"}
  secret/1-small/01-one-number: {input: "1\n-1000000000"}
  secret/1-small/02-all-negative: lists.py n=100 high=-1
  secret/1-small/03-all-greatest: lists.py n=100 low=10^9
  secret/1-small/04-mixed: lists.py n=100
  secret/2-large/05-mixed: lists.py n=10^5
  secret/2-large/06-greatest-sum: lists.py n=10^5 low=10^9
  invalid_input/empty-list: {input: "0\n\n"}
  invalid_input/too-few-numbers: {input: "3\n1 2"}

# Fresh inputs for `testgen stress` and `testgen mutate`, from tiny to larger.
stress:
  - lists.py n=2 low=-2 high=2
  - lists.py n=6 low=-5 high=5
  - lists.py n=100
