"""A table that phones join: its server, what each phone is sent, and the playtests that it keeps."""
