title: Views of Government Help for People in Poverty
data:
  path: survey.csv
  row: respondent
variables:
  poverty:
    label: perceived government effort
    levels: {Too Little: too little, About Right: about right, Too Much: too much}
  age: {unit: years, per: 10}
  gender: {levels: {female: women, male: men}}
  country:
    levels: {Australia: Australia, Norway: Norway, Sweden: Sweden, USA: USA}
  degree: {label: university degree}
models:
  views:
    formula: poverty ~ age + gender + degree + country
    family: ordinal
    focus: [age, gender]
