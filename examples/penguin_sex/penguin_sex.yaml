title: Telling Male From Female Adélie Penguins
data: ../penguin_mass/penguins.csv
variables:
  sex:
    event: male
  length:
    column: bill_length_mm
    label: bill length
    unit: mm
  depth:
    column: bill_depth_mm
    label: bill depth
    unit: mm
  flipper:
    column: flipper_length_mm
    label: flipper length
    unit: mm
exclude:
  - when: species != "Adelie"
    reason: chinstrap or gentoo penguins
models:
  m:
    formula: sex ~ length + depth + flipper
    family: logistic
