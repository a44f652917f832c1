title: Risk Factors for Low Birth Weight
data:
  path: births.csv
  row: mother
variables:
  low: {label: low birth weight, type: binary}
  age: {label: maternal age, unit: years}
  lwt: {label: maternal weight, unit: lb, per: 10}
  race: {levels: {1: White, 2: Black, 3: other}}
  smoke: {label: smoking during pregnancy, type: binary}
  ht: {label: hypertension, type: binary}
descriptives:
  by: low
  tests: true
models:
  risk:
    formula: low ~ age + lwt + race + smoke + ht
    family: logistic
    crude: true
