data:
  path: ../datasets/sleepstudy.csv
variables:
  Reaction: {label: reaction time, unit: ms}
  Days: {label: sleep deprivation, unit: days}
  Subject: {label: participant}
models:
  m:
    formula: Reaction ~ Days + (1 + Days | Subject)
