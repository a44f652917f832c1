title: Three Ways to Teach Reading Comprehension
data:
  path: reading.csv
  row: pupil
variables:
  group:
    label: teaching method
    levels: {Basal: basal, DRTA: directed reading, Strat: think-aloud}
  pretest: {column: pretest.1, label: pretest score, unit: points}
  posttest: {column: post.test.1, label: error detection, unit: points}
descriptives:
  by: group
models:
  methods:
    formula: posttest ~ group + pretest
    focus: group
    contrasts:
      - of: group
