"""Component tables, and the steps from a spreadsheet's bytes to checked rows."""
