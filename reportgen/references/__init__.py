"""The works that a report may cite, and their citations and reference list in APA 7."""
