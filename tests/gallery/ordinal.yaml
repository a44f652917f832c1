data:
  path: ../datasets/wine.csv
  row: tasting
variables:
  rating: {label: bitterness}
  temp: {label: temperature, levels: [cold, warm]}
  contact: {label: skin contact}
  judge: {label: judge}
models:
  m:
    formula: rating ~ temp + contact
    family: ordinal
    cluster: judge
