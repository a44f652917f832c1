data:
  path: ../datasets/oats.csv
  row: subplot
variables:
  yield: {unit: quarter-pounds}
  nitro: {label: nitrogen, unit: cwt per acre}
  Variety: {label: variety}
  Block: {label: block}
models:
  m:
    formula: yield ~ nitro + Variety + (1 | Block/Variety)
