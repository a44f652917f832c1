data:
  path: ../datasets/anorexia.csv
  row: patient
variables:
  Treat: {label: therapy, levels: {Cont: control, CBT: cognitive behavioral, FT: family therapy}}
  Prewt: {label: weight before treatment, unit: lb}
  Postwt: {label: weight after treatment, unit: lb}
models:
  m:
    formula: Postwt ~ Treat + Prewt
    focus: [Treat]
    contrasts:
      - of: Treat
        weights:
          any therapy: {Cont: -1, CBT: 0.5, FT: 0.5}
          kind of therapy: {CBT: -1, FT: 1}
