"""What leaves a run: report folders, drift from stored results, and DataFrames."""
