data:
  path: ../datasets/mtcars.csv
  row: car
variables:
  mpg: {label: fuel economy, unit: mpg}
  wt: {label: weight, unit: "1,000 lb"}
  hp: {label: power, unit: hp}
models:
  m:
    formula: mpg ~ wt * hp
    simple_slopes:
      - {of: wt, by: hp}
