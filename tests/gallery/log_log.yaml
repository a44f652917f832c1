data:
  path: ../datasets/trees.csv
  row: tree
variables:
  Volume: {label: timber volume, unit: cubic feet}
  Girth: {label: diameter, unit: inches}
  Height: {label: height, unit: feet}
models:
  m:
    formula: ln(Volume) ~ ln(Girth) + ln(Height)
