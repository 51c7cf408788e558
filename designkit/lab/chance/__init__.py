"""How likely is it?"""
