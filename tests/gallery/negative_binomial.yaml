data:
  path: ../datasets/quine.csv
  row: pupil
variables:
  Days: {label: days absent}
  Eth: {label: ethnicity, levels: {N: non-Aboriginal, A: Aboriginal}}
  Age: {label: school year, levels: {F0: primary, F1: first form, F2: second form, F3: third form}}
models:
  m:
    formula: Days ~ Eth * Age
    family: negative_binomial
