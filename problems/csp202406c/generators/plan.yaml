version: 1
seed: 202406
solution: submissions/accepted/fast.py
naive: submissions/time_limit_exceeded/naive.py
libraries: [reference]

copies:
  submissions/accepted/fast.py: generators/solve_fast.py
  submissions/time_limit_exceeded/naive.py: generators/solve_naive.py
  submissions/wrong_answer/text_before_length.py:
    from: generators/solve_fast.py
    note: "Wrong: forgets that the shorter left token wins a tie before the text is compared."
    replace: {"len(left), left, right": "left + right, len(left)", "int, int, str, str": "int, str, int",
      "    # Once both lengths are equal, the halves compare as the joined strings would.\n": ""}
  submissions/rejected/first_seen.py:
    from: generators/solve_naive.py
    note: "Wrong: of pairs with equal weight and lengths, takes the one that it met first."
    replace: {"len(left), left + right": "len(left)", "tuple[int, int, str]": "tuple[int, int]"}
  submissions/rejected/repeats_overwritten.py:
    from: generators/solve_naive.py
    note: "Wrong: keeps the words in a dict, so a repeated word has only its last frequency."
    replace: {"for word, frequency in words]": "for word, frequency in dict(words).items()]"}
  submissions/rejected/overflow.cpp:
    from: submissions/time_limit_exceeded/recount.cpp
    note: "Wrong: the total frequency fits in 32 bits, but a pair's weight does not."
    replace: {"using Weight = long long": "using Weight = unsigned"}

tests:
  sample/1: {input: "4 8\ncut 15\ncute 10\nbut 6\nexecute 3", answer: "b\nc\ne\nt\nu\nx\nut\ncut"}
  sample/2: {input: "1 9\ncccb 1", answer: "b\nc\ncc\ncb\ncccb"}

  secret/group1/01-letters: small.py letters
  secret/group1/02-one-letter: small.py one-letter
  secret/group1/03-rare-letters: small.py rare-letters
  secret/group1/04-longest-word: small.py longest-word

  secret/group2/05-tie-breaks: small.py tie-breaks
  secret/group2/06-counting-and-merging: small.py counting-and-merging
  secret/group2/07-pairs-run-out: small.py pairs-run-out
  secret/group2/08-heavy-weights: small.py heavy-weights

  # The sizes keep accepted/textbook.cpp well under half of the time limit.
  # Its time follows the number of letters, and of occurrences merged.
  secret/group3/09-prose: {run: middle.py prose total=90000, naive: false}
  secret/group3/10-longest-word: {run: middle.py longest-word m=130, naive: false}
  secret/group3/11-two-letters: {run: middle.py uniform total=90000 letters=2, naive: false}
  secret/group3/12-all-ties: {run: middle.py all-ties total=90000 letters=6, naive: false}
  secret/group3/13-repeated-words: {run: middle.py repeated-words total=90000, naive: false}
  secret/group3/14-runs: {run: middle.py runs total=90000, naive: false}
  secret/group3/15-self-similar: {run: middle.py self-similar total=75000, naive: false}
  secret/group3/16-skewed-frequencies: {run: middle.py skewed-frequencies total=90000, naive: false}

  secret/group4/17-most-words: {run: large.py most-words total=16000 n=200, naive: false}
  secret/group4/18-one-giant-word: {run: large.py uniform total=14000 n=1 letters=13, naive: false}
  secret/group4/19-five-letters: {run: large.py uniform total=20000 n=4 letters=5, naive: false}
  secret/group4/20-long-tokens: {run: large.py long-tokens total=12000 longest=22000 phrase=300, naive: false}

  invalid_input/blank-line: {input: "1 1\n\na 1"}
  invalid_input/capital-letter: {input: "1 2\naB 1"}
  invalid_input/digit-in-word: {input: "1 2\na1 1"}
  invalid_input/empty-word: {input: "1 1\n 1"}
  invalid_input/frequency-zero: {input: "1 1\na 0"}
  invalid_input/leading-zero: {input: "1 1\na 01"}
  invalid_input/m-below-letters: {input: "1 2\nabc 1"}
  invalid_input/m-too-large: {input: "1 5001\na 1"}
  invalid_input/merges-in-group1: {input: "1 3\nab 1", input_validator_args: [no-merges]}
  invalid_input/n-above-band: {input: "2 1\na 1\na 1", input_validator_args: [n=1]}
  invalid_input/no-words: {input: "0 1"}
  invalid_input/too-few-lines: {input: "2 1\na 1"}
  invalid_input/too-many-lines: {input: "1 1\na 1\na 1"}
  invalid_input/total-frequency: {input: "2 2\na 1000000\nb 1"}
  invalid_input/two-spaces: {input: "1 1\na  1"}

  invalid_output/capitals: {input: "1 3\nab 1", output: "A\nB\nAB"}
  invalid_output/entry-missing: {input: "1 3\nab 1", output: "a\nb"}
  invalid_output/entry-too-many: {input: "1 2\nab 1", output: "a\nb\nab"}
  invalid_output/on-one-line: {input: "1 3\nab 1", output: "a b ab"}
  invalid_output/sorted: {input: "1 3\nab 1", output: "a\nab\nb"}

  valid_output/blanks-at-line-ends: {input: "1 3\nab 1", output: "a \nb \nab "}
  valid_output/empty-lines-at-the-end: {input: "1 3\nab 1", output: "a\nb\nab\n\n\n"}

stress:
  - tiny.py n=1 letters=3 longest=7
  - tiny.py n=3 letters=2 longest=6 heaviest=3
  - tiny.py n=4 letters=4 longest=10 heaviest=2
  - tiny.py n=2 letters=2 longest=40
  - tiny.py n=30 letters=3 longest=12 heaviest=3
  - tiny.py n=60 letters=26 longest=30 heaviest=10000
  - small.py heavy-weights
