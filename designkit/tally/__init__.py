"""A run's figures, verdicts and main charts. It needs the standard library alone, so a shared page runs it too."""
