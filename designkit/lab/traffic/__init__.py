"""Where on a map or a track do players go?"""
