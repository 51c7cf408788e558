"""Hot & Fresh 2.0: pizza drivers, changing lights, private side streets and the law."""
