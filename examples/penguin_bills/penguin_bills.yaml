title: Bill Shape in Three Species of Penguin
data: ../penguin_mass/penguins.csv
variables:
  depth:
    column: bill_depth_mm
    label: bill depth
    unit: mm
  length:
    column: bill_length_mm
    label: bill length
    unit: mm
  mass:
    column: body_mass_g
    label: body mass
    unit: g
  species:
    levels:
      Adelie: Adélie
      Chinstrap: chinstrap
      Gentoo: gentoo
models:
  step1: length ~ center(mass)
  step2: length ~ center(mass) + center(depth) + species
  step3:
    formula: length ~ center(mass) + center(depth) * species
    simple_slopes:
      - of: depth
        by: species
comparisons:
  steps:
    models: [step1, step2, step3]
