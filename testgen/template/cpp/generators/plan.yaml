version: 2
seed: 1
solution: submissions/accepted/fast.cpp # writes the answers
naive: submissions/time_limit_exceeded/naive.cpp # must agree, wherever it can finish
naive_seconds: 1

# One line for each test: a generator in this folder with its arguments, or the input itself.
# testlib takes its seed from the arguments, so a line without {seed} always gives the same input.
tests:
  sample/1: {input: "5\n2 -3 4 -1 2", answer: "5"}
  secret/1-small/01-one-number: {input: "1\n-1000000000"}
  secret/1-small/02-all-negative: lists.cpp --n=100 --high=-1 {seed}
  secret/1-small/03-all-greatest: lists.cpp --n=100 --low=1000000000
  secret/1-small/04-mixed: lists.cpp --n=100 {seed}
  secret/2-large/05-mixed: lists.cpp --n=100000 {seed}
  secret/2-large/06-greatest-sum: lists.cpp --n=100000 --low=1000000000 {seed}
  invalid_input/empty-list: {input: "0\n\n"}
  invalid_input/too-few-numbers: {input: "3\n1 2"}
  invalid_output/too-small: {input: "2\n3 4", output: "4"}

# Fresh inputs for `testgen stress` and `testgen mutate`, from tiny to larger.
stress:
  - lists.cpp --n=2 --low=-2 --high=2 {seed}
  - lists.cpp --n=6 --low=-5 --high=5 {seed}
  - lists.cpp --n=100 {seed}
