title: Warp Breaks by Wool and Tension
data: looms.csv
variables:
  breaks:
    label: warp breaks
  tension:
    levels:
      L: low
      M: medium
      H: high
models:
  poisson:
    formula: breaks ~ wool + tension
    family: poisson
  negative_binomial:
    formula: breaks ~ wool + tension
    family: negative_binomial
comparisons:
  variance:
    models: [poisson, negative_binomial]
