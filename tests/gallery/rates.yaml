data:
  path: ../datasets/insurance.csv
  row: policy class
variables:
  Claims: {label: claims}
  Holders: {label: policyholders}
  Group: {label: engine size, levels: {<1l: under 1 L, 1-1.5l: 1–1.5 L, 1.5-2l: 1.5–2 L, ">2l": over 2 L}}
  Age: {label: age band, levels: {<25: under 25, 25-29: 25–29, 30-35: 30–35, ">35": over 35}}
models:
  m:
    formula: Claims ~ Group + Age
    family: poisson
    exposure: Holders
