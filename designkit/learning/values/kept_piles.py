"""Finding from trial games the piles of which a move chooses what to keep, and leaves the rest to chance."""

from collections import Counter
from typing import Any

from designkit.bots.values.keeping import own_marks
from designkit.bots.values.outline import CONTENTS, Outline
from designkit.bots.values.stepping import Stepper, verb_of
from designkit.bots.values.things import is_atom, word
from designkit.learning.values.move_kinds import BOOKKEEPING, Step, some_of
from designkit.rules.game import Game, Move
from designkit.rules.state import State

_TRIED, _MOVES_TRIED, _SIZES, _READ = 12, 40, 3, 60


def _number_kept(stepper: Stepper, name: str, before: State, move: Move) -> int | None:
    """None unless the move leaves some of the pile to chance."""
    pile = stepper.whatever_the_luck(before, move).get(name)
    return len(pile) if pile is not None and len(pile) < len(getattr(before, name)) else None


def _is_kept_from(stepper: Stepper, name: str, step: Step) -> bool:
    """Whether the moves on offer keep few or many of it."""
    moves = step.moves[:: 1 + len(step.moves) // _MOVES_TRIED]
    return len({_number_kept(stepper, name, step.before, move) for move in moves} - {None}) >= _SIZES


def _keeps(stepper: Stepper, name: str, steps: list[Step]) -> list[str]:
    """The kinds of move that keep some of it, and leave the rest to chance."""
    drawing = some_of([step for step in steps if step.drew], _READ)
    return sorted({verb_of(step.move) for step in drawing if _number_kept(stepper, name, step.before, step.move)})


def _is_left_alone(name: str, steps: list[Step]) -> bool:
    return all(getattr(step.before, name) == getattr(step.after, name) for step in steps)


def _marks(outline: Outline, names: list[str], steps: list[Step]) -> dict[str, list[Any]]:
    """For each use: a mark that holds, or fails, whenever it is on offer, and that making it turns round.

    Of several, it has the one that the fewest other uses have.
    """

    def marks(state: State, seat: int) -> set[tuple[str, str]]:
        return {(name, mark) for name in names for mark in own_marks(outline, vars(state), name, seat)}

    found: dict[str, set[tuple[str, str, bool]]] = {}
    held = [marks(step.before, step.before.seat) for step in steps]
    for step, before in zip(steps, held, strict=True):
        turned = {(*mark, mark in before) for mark in before ^ marks(step.after, step.before.seat)}
        found[word(step.move)] = turned & found.get(word(step.move), turned)
    for step, before in zip(steps, held, strict=True):
        for use in found.keys() & map(word, step.moves):
            found[use] = {mark for mark in found[use] if (mark[:2] in before) == mark[2]}
    users = Counter(mark for each in found.values() for mark in each)
    return {
        use: list(min(sorted(each), key=lambda mark: (users[mark], not mark[2]))) for use, each in found.items() if each
    }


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
                keeps = _keeps(stepper, name, steps)
                uses = [step for step in steps if verb_of(step.move) not in keeps]
                # What keeping changes, such as the rolls that are left, tells when a use may be made, and not whether.
                keeping = [step for step in steps if verb_of(step.move) in keeps]
                marks = _marks(outline, [other for other in seen if _is_left_alone(other, keeping)], uses)
                return outline._replace(
                    kept=[{"pile": name, "keeps": keeps, "marks": marks}],
                    places=[path for path in outline.places if path != name],
                    ordered=[path for path in outline.ordered if path != name],
                    tuple_piles=[*outline.tuple_piles, name],
                )
    return outline
