data:
  path: ../datasets/teeth.csv
  row: guinea pig
variables:
  len: {label: odontoblast length, unit: µm}
  supp: {label: supplement, levels: {VC: ascorbic acid, OJ: orange juice}}
models:
  m:
    formula: len ~ supp
