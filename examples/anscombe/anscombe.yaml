title: Anscombe’s Quartet
data: anscombe.csv
models:
  m1: y1 ~ x1
  m2: y2 ~ x2
  m3: y3 ~ x3
  m4: y4 ~ x4
