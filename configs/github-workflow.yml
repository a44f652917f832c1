name: Reports

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  reports:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: OWNER/reportgen@main
        with:
          specs: analysis/*.yaml
          against: reports/{name}/results.json
          strict: true
