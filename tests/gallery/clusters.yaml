data:
  path: ../datasets/chicks.csv
  row: weighing
variables:
  weight: {unit: g}
  Time: {label: age, unit: days}
  Chick: {label: chick}
  Diet: {label: diet, levels: {1: Diet 1, 2: Diet 2, 3: Diet 3, 4: Diet 4}}
models:
  m:
    formula: weight ~ Time * Diet
    cluster: Chick
