"""Finding from trial games the piles of which a move chooses what to keep, and leaves the rest to chance."""

from collections import Counter

from designkit.bots.values.keeping import marks_in, own_part
from designkit.bots.values.outline import CONTENTS, Outline
from designkit.bots.values.stepping import Stepper
from designkit.bots.values.things import is_atom
from designkit.learning.values.move_kinds import BOOKKEEPING, Step, some_of
from designkit.rules.game import Game

_TRIED, _MOVES_TRIED, _SIZES, _READ, _MOST_MARKS, _RARE = 12, 40, 3, 300, 30, 0.15


def _is_kept_from(stepper: Stepper, name: str, step: Step) -> bool:
    """Whether the moves on offer keep few or many of it."""
    moves = step.moves[:: 1 + len(step.moves) // _MOVES_TRIED]
    certain = (stepper.whatever_the_luck(step.before, move).get(name) for move in moves)
    sizes = {len(pile) for pile in certain if pile is not None and len(pile) < len(getattr(step.before, name))}
    return len(sizes) >= _SIZES


def _marks(outline: Outline, names: list[str], steps: list[Step]) -> dict[str, list[str]]:
    """Those that most nearly hold half the time."""
    states = [step.before for step in some_of(steps, _READ)]
    counts = Counter(
        (name, mark)
        for state in states
        for name in names
        for mark in marks_in(outline, name, own_part(outline, vars(state), name, state.seat), name)
    )
    rarity = {mark: min(count, len(states) - count) / len(states) for mark, count in counts.items()}
    chosen = sorted((mark for mark in rarity if rarity[mark] > _RARE), key=lambda mark: -rarity[mark])[:_MOST_MARKS]
    return {name: [mark for field, mark in chosen if field == name] for name, _ in chosen}


def with_kept_piles(game: Game, outline: Outline, steps: list[Step]) -> Outline:
    seen = [
        name
        for name, known in outline.fields.items()
        if known[0] >= CONTENTS and name not in (*BOOKKEEPING, *outline.opaque, *outline.grids)
    ]
    drawing = some_of([step for step in steps if step.drew and len(step.moves) >= _SIZES], _TRIED)
    for name in seen:
        values = [getattr(step.before, name) for step in drawing]
        is_a_pile = all(type(value) in (list, tuple) and all(map(is_atom, value)) for value in values)
        if is_a_pile and len(outline.fields[name]) == 1 and name not in outline.indexed:
            stepper = Stepper(game, outline._replace(kept=[{"pile": name}]))
            if 4 * sum(_is_kept_from(stepper, name, step) for step in drawing) > len(drawing):
                marks = _marks(outline, [other for other in seen if other != name], steps)
                return outline._replace(
                    kept=[{"pile": name, "marks": marks}],
                    places=[path for path in outline.places if path != name],
                    ordered=[path for path in outline.ordered if path != name],
                    tuple_piles=[*outline.tuple_piles, name],
                )
    return outline
