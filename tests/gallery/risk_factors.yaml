data:
  path: ../datasets/birthwt.csv
  row: birth
variables:
  low: {label: low birth weight}
  age: {label: maternal age, unit: years}
  lwt: {label: maternal weight, unit: lb, per: 10}
  race: {levels: {1: White, 2: Black, 3: other}}
  smoke: {label: smoking during pregnancy}
  ht: {label: hypertension}
  ui: {label: uterine irritability}
descriptives:
  by: low
models:
  m:
    formula: low ~ age + lwt + race + smoke + ht + ui
    family: logistic
    crude: true
