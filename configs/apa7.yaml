# The default style. A house style is a file like this one, named in `report.style`;
# it needs only the keys that differ.
paper: letter # or a4
font: Times New Roman
font_size: 12
line_spacing: 2
decimals: 2 # p values always have three, and percentages one
stars: matrices # none, matrices, or all to star coefficients too
placement: in_text # or end, for tables and then figures after the text
matrix_intervals: true
figure_font: Arial
# Or greyscale. These are safe for colour-blind readers.
figure_colors: ["#004578", "#d55e00", "#009e73", "#aa4499", "#b87f00", "#3a9ad9", "#000000", "#777777"]
figure_width: auto # or 3 to 6.5 inches
