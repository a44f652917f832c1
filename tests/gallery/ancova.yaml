data:
  path: ../datasets/baumann.csv
  row: pupil
variables:
  group: {label: teaching method, levels: {Basal: basal, DRTA: DRTA, Strat: strategies}}
  pre1: {label: pretest score}
  post1: {label: error detection}
models:
  m:
    formula: post1 ~ group + pre1
    focus: [group]
    contrasts:
      - of: group
