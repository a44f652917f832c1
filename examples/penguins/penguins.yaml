title: Size and Shape in Antarctic Penguins
studies:
  Study 1: ../penguin_mass/penguin_mass.yaml
  Study 2: ../penguin_bills/penguin_bills.yaml
