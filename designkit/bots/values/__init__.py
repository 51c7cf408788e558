"""Playing by the worth of the position that each move leads to. It needs the standard library alone."""
