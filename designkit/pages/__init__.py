"""A web page that needs no network: its markup, its replays, and the games and the Python that it carries."""
