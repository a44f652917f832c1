title: Anscombe’s Quartet
data: anscombe.csv
models:
  first: y1 ~ x1
  second: y2 ~ x2
  third: y3 ~ x3
  fourth: y4 ~ x4
report:
  casewise: true
