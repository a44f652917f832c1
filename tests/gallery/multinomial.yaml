data:
  path: ../datasets/women.csv
  row: respondent
variables:
  partic: {label: employment, levels: {not.work: no paid work, parttime: part-time work, fulltime: full-time work}}
  hincome: {label: husband’s income, unit: "$1,000"}
  children: {label: children at home, levels: {absent: "no", present: "yes"}}
models:
  m:
    formula: partic ~ hincome + children
    family: multinomial
