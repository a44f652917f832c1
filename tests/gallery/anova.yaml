data:
  path: ../datasets/baumann.csv
  row: pupil
variables:
  group: {label: teaching method, levels: {Basal: basal, DRTA: DRTA, Strat: strategies}}
  post3: {label: cloze score}
models:
  m:
    formula: post3 ~ group
