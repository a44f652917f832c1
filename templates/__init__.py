"""The report's wording, and each format's page."""
