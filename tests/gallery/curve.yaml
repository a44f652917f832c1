data:
  path: ../datasets/mtcars.csv
  row: car
variables:
  mpg: {label: fuel economy, unit: mpg}
  disp: {label: displacement, unit: cubic inches}
models:
  m:
    formula: mpg ~ disp + disp^2
