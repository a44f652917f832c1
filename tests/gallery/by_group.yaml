data:
  path: ../datasets/birthwt.csv
  row: birth
variables:
  bwt: {label: birth weight, unit: g}
  lwt: {label: maternal weight, unit: lb, per: 10}
  race: {levels: {1: White, 2: Black, 3: other}}
  smoke: {label: smoking during pregnancy}
models:
  m:
    formula: bwt ~ lwt + smoke
    by: race
