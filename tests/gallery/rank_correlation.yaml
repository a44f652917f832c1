data:
  path: ../datasets/trees.csv
  row: tree
variables:
  Volume: {label: timber volume, unit: cubic feet}
  Height: {label: height, unit: feet}
correlations:
  r:
    variables: [Height, Volume]
    method: spearman
