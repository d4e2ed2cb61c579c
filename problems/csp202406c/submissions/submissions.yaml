accepted:
  score: 100
accepted/tuned.cpp:
  model_solution: true

time_limit_exceeded/rescan_words.cpp:
  score: 80
time_limit_exceeded/{naive.py,recount.cpp}:
  score: 40

wrong_answer/letters_only.py:
  score: 20
wrong_answer/text_before_length.py:
  score: [20, 90]
  secret/group2:
    score: [0, 10]

# Naive solutions with one mistake each. It must cost them points on the tests that they can finish.
rejected:
  permitted: [AC, WA, TLE]
  score: [20, 35]
  secret/group2:
    required: [WA]
