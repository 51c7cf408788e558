"""Files that go from one designer to another."""
