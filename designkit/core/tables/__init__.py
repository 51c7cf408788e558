"""The steps from a spreadsheet's bytes to checked rows. `core.components` and `core.sheets` are the way in."""
