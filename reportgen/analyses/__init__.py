"""One folder for each kind of analysis, and the runner that loops over them."""
