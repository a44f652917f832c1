data:
  path: ../datasets/moore.csv
  row: participant
variables:
  status: {label: partner status, levels: [low, high]}
  fcategory: {label: authoritarianism, levels: [low, medium, high]}
models:
  m:
    formula: conformity ~ status * fcategory
    averaging: equal
