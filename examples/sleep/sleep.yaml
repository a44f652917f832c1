title: Reaction Time Over a Week of Restricted Sleep
data:
  path: sleep.csv
  id: Subject
exclude:
  - when: Days < 2
    reason: adaptation and training before the baseline
variables:
  Subject:
    label: participant
  Reaction:
    label: reaction time
    unit: ms
  restriction:
    label: sleep restriction
    unit: days
    compute: Days - 2
models:
  m: Reaction ~ restriction + (1 + restriction | Subject)
