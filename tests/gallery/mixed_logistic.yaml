data:
  path: ../datasets/cbpp.csv
variables:
  incidence: {label: infection}
  size: {label: cattle}
  herd: {label: herd}
  period: {levels: {1: first period, 2: second period, 3: third period, 4: fourth period}}
models:
  m:
    formula: incidence ~ period + (1 | herd)
    family: logistic
    trials: size
