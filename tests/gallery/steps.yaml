data:
  path: ../datasets/prestige.csv
  row: occupation
variables:
  prestige: {label: occupational prestige, unit: points}
  education: {unit: years}
  income: {unit: $}
  type: {label: type of occupation, levels: {bc: blue collar, wc: white collar, prof: professional}}
models:
  step1: prestige ~ education
  step2: prestige ~ education + log2(income)
  step3: prestige ~ education + log2(income) + type
comparisons:
  c:
    models: [step1, step2, step3]
