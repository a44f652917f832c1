"""Turn a short YAML spec into an APA 7 results section."""
