data:
  path: ../datasets/teeth.csv
  row: guinea pig
variables:
  len: {label: odontoblast length, unit: µm}
  supp: {label: supplement, levels: {VC: ascorbic acid, OJ: orange juice}}
  dose: {levels: {0.5: 0.5 mg, 1: 1 mg, 2: 2 mg}}
models:
  m:
    formula: len ~ supp * dose
    contrasts:
      - {of: supp, by: dose}
