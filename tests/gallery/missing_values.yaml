data:
  path: ../datasets/air.csv
  row: day
variables:
  Ozone: {label: ozone, unit: ppb}
  Temp: {label: temperature, unit: °F}
  Wind: {label: wind speed, unit: mph}
  sun: {column: Solar.R, label: solar radiation, unit: langleys}
models:
  m:
    formula: ln(Ozone) ~ Temp + Wind + sun
