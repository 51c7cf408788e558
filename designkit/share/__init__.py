"""A notebook as a web page, or as a copy that travels."""
