data:
  path: ../datasets/mtcars.csv
  row: car
variables:
  mpg: {label: fuel economy, unit: mpg}
  wt: {label: weight, unit: "1,000 lb"}
  am: {label: transmission, levels: {0: automatic, 1: manual}}
models:
  m:
    formula: mpg ~ am + wt
    focus: [am]
    bootstrap: 1000
