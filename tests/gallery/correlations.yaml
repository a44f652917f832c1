data:
  path: ../datasets/prestige.csv
  row: occupation
variables:
  prestige: {label: occupational prestige, unit: points}
  education: {unit: years}
  income: {unit: $}
  women: {label: share of women, unit: "%"}
correlations:
  r:
    variables: [prestige, education, income, women]
    p_adjust: holm
