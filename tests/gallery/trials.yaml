data:
  path: ../datasets/menarche.csv
  row: age group
variables:
  Menarche: {label: menarche}
  Total: {label: girls}
  Age: {label: age, unit: years}
models:
  m:
    formula: Menarche ~ Age
    family: logistic
    trials: Total
