"""Finding from trial games how far each kind of move can be followed before it is made."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from designkit.bots.values.outline import SIZE, Outline
from designkit.bots.values.stepping import HALTING, Chance, Stepper, verb_of
from designkit.rules.flow import PhasedState
from designkit.rules.game import Game, Move, has_secrets
from designkit.rules.sampling import sample_dealer
from designkit.rules.sealing import picks_in
from designkit.rules.state import State, fields_in, frozen

_TRIED, _OFTEN = 40, 0.25
BOOKKEEPING = ("seat", "turn", *PhasedState._FLOW)


class Step(NamedTuple):
    before: State
    moves: list[Move]
    move: Move
    after: State
    drew: bool


def some_of(steps: list[Step], most: int) -> list[Step]:
    """Not every so many, which might always be the same point of a round."""
    return [steps[at] for at in sorted(Random(0).sample(range(len(steps)), min(most, len(steps))))]


def _rearranged(value: Any, arrange: Callable[[list[Any]], list[Any]]) -> Any:
    """With each innermost list in it arranged anew."""
    if type(value) is dict:
        return {key: _rearranged(part, arrange) for key, part in value.items()}
    if type(value) is not list:
        return value
    is_innermost = not any(type(part) in (list, dict) for part in value)
    return arrange(value) if is_innermost else [_rearranged(part, arrange) for part in value]


def order_matters(game: Game, field: str, steps: list[Step]) -> bool:
    """Whether turning a field's piles over changes the moves on offer, or what one does."""

    def result(step: Step, arrange: Callable[[list[Any]], list[Any]]) -> Any:
        state = step.before.copy()
        setattr(state, field, _rearranged(getattr(state, field), arrange))
        try:
            moves = set(game.moves(state))
            with contextlib.suppress(Chance):
                type(game).play(game, state, step.move, HALTING)
        except Exception:
            return None
        return moves, frozen(_rearranged(fields_in(state), lambda pile: sorted(pile, key=repr)))

    tried = some_of(steps, _TRIED)
    return sum(result(step, list) != result(step, lambda pile: pile[::-1]) for step in tried) > 1


def _goes_on_after_chance(stepper: Stepper, step: Step) -> bool:
    stepper.step(cut := step.before.copy(), step.move, step.before)
    certain = stepper.whatever_the_luck(step.before, step.move)
    return any(value != getattr(cut, name) for name, value in certain.items() if name not in BOOKKEEPING)


def _depends_on_a_secret(stepper: Stepper, step: Step, number: int) -> bool:
    game, seat, seen = stepper.game, step.before.seat, []
    if seat in picks_in(step.after) or picks_in(step.before):
        return True
    for world in range(3):
        game.redeal(guess := step.before.copy(), seat, sample_dealer(3 * number + world))
        stepper.step(after := guess.copy(), step.move, guess)
        view: list[Any] = [after.outcome]
        for name, known in stepper.outline.fields.items():
            value, old = getattr(after, name), getattr(guess, name)
            if len(known) > 1 and known[1] == SIZE and known[0] > SIZE:
                value, old = (each.get(seat) if isinstance(each, dict) else each[seat] for each in (value, old))
            view.append(known[0] > SIZE and frozen(value) != frozen(old) and frozen(value))
        seen.append(view)
    return any(view != seen[0] for view in seen)


def with_kinds_of_move(game: Game, outline: Outline, steps: list[Step]) -> Outline:
    by_verb: dict[str, list[Step]] = defaultdict(list)
    forced, answers, offered = Counter[str](), Counter[str](), Counter[str]()
    for step, following in zip(steps, [*steps[1:], None], strict=False):
        by_verb[verb_of(step.move)].append(step)
        if (
            following
            and step.after.outcome is None
            and step.after.turn == step.before.turn
            and not picks_in(step.after)
        ):
            forced[verb_of(step.move)] += len(following.moves) == 1
            if step.after.seat != step.before.seat:
                offered.update(map(repr, following.moves[:20]))
                answers[repr(following.move)] += len(following.moves) == 1
    outline = outline._replace(
        followed=[verb for verb, times in forced.items() if times > _OFTEN * len(by_verb[verb])],
        usual=[move for move, times in answers.items() if times > max(4, offered[move] / 2)],
    )
    stepper, finished, risky = Stepper(game, outline), [], []
    for verb, made in by_verb.items():
        with contextlib.suppress(Exception):  # A fault in the rules is reported where real play meets it.
            drawing = [step for step in made if step.drew][:_TRIED]
            if sum(_goes_on_after_chance(stepper, step) for step in drawing) > len(drawing) / 10:
                finished.append(verb)
            tried = some_of(made, _TRIED) if has_secrets(game, made[0].before) else []
            if sum(_depends_on_a_secret(stepper, step, at) for at, step in enumerate(tried)) > len(tried) / 10:
                risky.append(verb)
    return outline._replace(finished=finished, risky=risky)
