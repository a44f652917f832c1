data:
  path: ../datasets/birthwt.csv
  row: birth
variables:
  low: {label: low birth weight}
  age: {label: maternal age, unit: years}
  lwt: {label: maternal weight, unit: lb, per: 10}
  smoke: {label: smoking during pregnancy}
models:
  m:
    formula: low ~ age * smoke + lwt
    family: logistic
