data:
  path: ../datasets/sprays.csv
  row: plot
variables:
  count: {label: insects}
  spray: {label: insecticide}
models:
  m:
    formula: count ~ spray
