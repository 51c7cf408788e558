"""`dk.save` and `dk.load`, and the files that they write."""
