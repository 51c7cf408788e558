"""Five games to measure learners on, one a genre. Each module has a `GAME` and a written `reference` bot.

No reference is marked `never_peeks`, so each is handed a redealt copy and cannot peek.
"""

from . import barges, kilns, orchards, salvage, strongroom

GENRES = {"kilns": kilns, "orchards": orchards, "salvage": salvage, "strongroom": strongroom, "barges": barges}
