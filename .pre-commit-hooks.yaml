- id: reportgen-validate
  name: reportgen validate
  description: Check reportgen specs against their data.
  entry: reportgen validate
  language: python
  files: \.ya?ml$
  exclude: (^|/)\.
