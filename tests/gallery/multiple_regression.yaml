data:
  path: ../datasets/duncan.csv
  row: occupation
variables:
  prestige: {label: prestige rating}
  income: {label: income score}
  education: {label: education score}
models:
  m:
    formula: prestige ~ income + education
