"""A run's figures, findings and main charts. It needs the standard library alone, so a shared page runs it too."""
