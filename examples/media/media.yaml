title: Presumed Media Influence and the Intention to Buy
data:
  path: media.csv
  row: participant
variables:
  cond:
    label: article placement
    levels: {0: inside page, 1: front page}
  import: {label: perceived importance}
  pmi: {label: presumed media influence}
  reaction: {label: intention to buy}
mediations:
  main:
    x: cond
    mediators: [import, pmi]
    y: reaction
