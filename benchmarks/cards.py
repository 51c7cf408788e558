"""Card images and print and play, for 500 different cards and for ten times as many."""

import tempfile
import time
from pathlib import Path

from measure import report

import designkit as dk
from designkit.export.starters import only_cards


def seconds(make, cards: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        rows = (
            f"Card {at},{at % 9},Type {at % 5},{at % 7},Draw {at % 3} cards and gain {at} {{coin}} if you lead."
            for at in range(cards)
        )
        (sheet := Path(folder, "deck.csv")).write_text("name,cost,type,power,text\n" + "\n".join(rows))
        began = time.perf_counter()
        make(only_cards(str(sheet)), folder)
        return time.perf_counter() - began


if __name__ == "__main__":
    makers = {
        "export_cards": dk.export_cards,
        "print_and_play": lambda game, folder: dk.print_and_play(game, f"{folder}/a.pdf"),
    }
    for name, make in makers.items():
        few, many = seconds(make, 500), seconds(make, 5000)
        report(f"`{name}`, 500 cards, s", few, 30, at_most=True)
        report(f"`{name}`, ten times the cards, times as long", many / few, 11, f"{many:.0f} s", True)
