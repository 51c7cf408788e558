"""A web page or a notebook's copy that needs no network: its markup, its replays, and the games that it carries."""
