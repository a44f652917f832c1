title: Flipper Length as a Field Measure of Body Mass in Gentoo Penguins
data: ../penguin_mass/penguins.csv
variables:
  mass:
    column: body_mass_g
    label: body mass
    unit: g
  flipper:
    column: flipper_length_mm
    label: flipper length
    unit: mm
exclude:
  - when: species != "Gentoo"
    reason: other species
  - when: missing(mass) or missing(sex)
    reason: not weighed or not sexed
correlations:
  size:
    variables: [flipper, mass]
models:
  flipper_only:
    formula: mass ~ flipper
    label: flipper-only
    predict:
      - flipper: 215
  adjusted:
    formula: mass ~ flipper + sex
    label: sex-adjusted
comparisons:
  sex:
    models: [flipper_only, adjusted]
report:
  body: results.md
  style: style/journal.yaml
  formats: [html, pdf, docx, tex, md]
  first_table: 2
