data:
  path: ../datasets/prestige.csv
  row: occupation
variables:
  prestige: {label: occupational prestige, unit: points}
  education: {unit: years}
  income: {unit: $}
  type: {label: type of occupation, levels: {bc: blue collar, wc: white collar, prof: professional}}
models:
  m:
    formula: prestige ~ log2(income) * type + education
