# The data are made up: make_survey.py writes them.
title: Stress, Social Support, and Well-Being (Made-Up Data)
data:
  path: survey.csv
  id: ResponseId
variables:
  age:
    column: Q1
    label: age
    unit: years
  stress:
    scale:
      items: [Q3_1, Q3_2, Q3_3, Q3_4]
      reverse: [Q3_3]
      range: [1, 7]
      min_items: 3
  support:
    label: social support
    scale:
      items: [Q4_1, Q4_2, Q4_3, Q4_4]
      reverse: [Q4_4]
      range: [1, 7]
      min_items: 3
  wellbeing:
    label: well-being
    scale:
      items: [Q5_1, Q5_2, Q5_3, Q5_4, Q5_5]
      reverse: [Q5_5]
      range: [1, 7]
exclude:
  - when: Finished == 0
    reason: did not finish the survey
  - when: Q2 != 4
    reason: failed the attention check
correlations:
  main:
    variables: [stress, support, wellbeing, age]
models:
  step1: wellbeing ~ age
  step2: wellbeing ~ age + center(stress) + center(support)
  step3:
    formula: wellbeing ~ age + center(stress) * center(support)
    simple_slopes:
      - of: stress
        by: support
comparisons:
  steps:
    models: [step1, step2, step3]
