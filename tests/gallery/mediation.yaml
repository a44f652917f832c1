data:
  path: ../datasets/talor.csv
  row: participant
variables:
  cond: {label: placement, levels: {0: interior page, 1: front page}}
  pmi: {label: presumed media influence}
  importance: {column: import, label: perceived importance}
  reaction: {label: intention to buy}
mediations:
  m:
    x: cond
    mediators: [pmi, importance]
    y: reaction
