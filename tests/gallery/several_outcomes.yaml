data:
  path: ../datasets/baumann.csv
  row: pupil
variables:
  group: {label: teaching method, levels: {Basal: basal, DRTA: DRTA, Strat: strategies}}
  pre1: {label: pretest score}
  post1: {label: error detection}
  post2: {label: comprehension monitoring}
  post3: {label: cloze score}
models:
  m:
    formula: post1 + post2 + post3 ~ group + pre1
    focus: [group]
