data:
  path: ../datasets/mtcars.csv
  row: car
variables:
  mpg: {label: fuel economy, unit: mpg}
  hp: {label: power, unit: hp}
models:
  linear: mpg ~ hp
  log_power: mpg ~ ln(hp)
  log_log: ln(mpg) ~ ln(hp)
comparisons:
  c:
    models: [linear, log_power, log_log]
