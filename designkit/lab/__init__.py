"""Many games at once, and what they say: DataFrames, verdicts and charts."""
