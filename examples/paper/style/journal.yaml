paper: a4
font_size: 11
line_spacing: 1.5
