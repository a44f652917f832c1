"""YAML text in, a checked study out, with the line of every key."""
