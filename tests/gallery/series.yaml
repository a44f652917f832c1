data:
  path: ../datasets/huron.csv
  row: year
variables:
  level: {label: lake level, unit: feet}
  year: {label: year, per: 10}
models:
  m:
    formula: level ~ year
    time: year
