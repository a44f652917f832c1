data:
  path: ../datasets/sleep.csv
variables:
  extra: {label: sleep gained, unit: hours}
  group: {label: drug, levels: {1: dextro-hyoscyamine, 2: laevo-hyoscyamine}}
  ID: {label: patient}
models:
  m:
    formula: extra ~ group + (1 | ID)
