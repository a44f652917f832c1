title: Body Mass of Antarctic Penguins
data: penguins.csv
variables:
  mass:
    column: body_mass_g
    label: body mass
    unit: g
  flipper:
    column: flipper_length_mm
    label: flipper length
    unit: mm
  length:
    column: bill_length_mm
    label: bill length
    unit: mm
  depth:
    column: bill_depth_mm
    label: bill depth
    unit: mm
  species:
    levels:
      Adelie: Adélie
      Chinstrap: chinstrap
      Gentoo: gentoo
correlations:
  size:
    variables: [mass, flipper, length, depth]
    p_adjust: holm
models:
  m:
    formula: mass ~ flipper + depth + species + sex
    predict:
      - {flipper: 190, depth: 18, species: Adelie, sex: female}
      - {flipper: 220, depth: 16, species: Gentoo, sex: male}
