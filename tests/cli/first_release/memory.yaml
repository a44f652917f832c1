title: Presentation Time and Position Error
data: memory.csv
variables:
  time:
    column: Presentation Time (sec)
    label: presentation time
    unit: s
  error:
    column: Position Error (cm)
    label: position error
    unit: cm
correlations:
  main:
    variables: [time, error]
models:
  linear: error ~ time
  log_time: error ~ ln(time)
  log_error: ln(error) ~ time
  log_log: ln(error) ~ ln(time)
comparisons:
  shape:
    models: [linear, log_time, log_error, log_log]
