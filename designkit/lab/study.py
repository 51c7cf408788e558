"""Long work as a stream of results, so that a cell and a widget can both show it, and stop it without loss."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar, cast

from designkit.base import clock
from designkit.base.errors import SimulationError
from designkit.engine.job import Job
from designkit.engine.progress import QUIET_SECONDS, progress_bar
from designkit.engine.session import Session
from designkit.lab.result import Result
from designkit.lab.withheld import out_of_time
from designkit.rules.game import Game

R = TypeVar("R", bound=Result)
P = ParamSpec("P")
Stream = Iterator[tuple[float, Callable[[], R]]]
"""Yields how far the work is, from 0 to 1, and how to get the result as it then stands."""


def together(session: Session, jobs: Sequence[Job], result: Callable[[bool], R]) -> Stream[R]:
    """Plays jobs side by side. `result` is told whether they were stopped short."""

    def so_far() -> R:
        is_partial = any(job.played < job.wanted for job in jobs)
        for job in jobs:
            job.is_partial = is_partial
        return result(is_partial and session.is_stopped)

    for _ in session.play(jobs):
        if all(job.played for job in jobs):
            yield sum(job.played for job in jobs) / sum(job.wanted for job in jobs), so_far


def at_once(make: Callable[[], R], _session: Session) -> Stream[R]:
    """Work with no steps to it, for a widget to do in the background."""
    yield 1.0, make


@contextlib.contextmanager
def _verdict_so_far(is_wanted: bool) -> Iterator[Callable[[Callable[[], Result]], None]]:
    """Gives a function that shows it now and then, in a notebook. It is not left behind."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    pace, shown = clock.Pace(QUIET_SECONDS, 1.5), list[Any]()

    def show(result: Callable[[], Result]) -> None:
        for _ in pace.now() if is_wanted and hasattr(shell, "kernel") else ():
            from IPython.display import display

            words = {"text/html": f'<div style="opacity:.6">So far:{result().verdict_html()}</div>'}
            if shown:
                shown[0].update(words, raw=True)
            else:
                shown.append(display(words, raw=True, display_id=True))

    try:
        yield show
    finally:
        for each in shown:
            each.update({}, raw=True)


class Study(Generic[R]):
    """Work with a session of its own, to be looped over once. It ends at Stop, or when its budget does."""

    def __init__(self, work: Callable[[Session], Stream[R]], workers: Any = None, game: Game | None = None) -> None:
        self.session, self._game = Session(workers), game
        self._stream = work(self.session)

    def __iter__(self) -> Any:
        session, latest = self.session, None
        for done, latest in session.run(self._stream, self._game):
            yield (
                done,
                functools.partial(self._with_notes, latest) if session.questions or session.strengths else latest,
            )
        session.is_finished = not session.is_stopped
        if latest is None and session.is_finished:
            yield 1.0, out_of_time

    def _with_notes(self, result_so_far: Callable[[], R]) -> R:
        result = result_so_far()
        result.questions, result.strengths = tuple(self.session.questions), tuple(self.session.strengths.items())
        return result

    def complete(self, progress: bool = True, verdicts: bool = False) -> R:
        """Runs it here and now. An interrupt returns the result so far, and an error holds it as `.result`."""
        latest: Any = None
        try:
            with (
                progress_bar() as bar,
                _verdict_so_far(verdicts) as tell,
                contextlib.closing(self.__iter__()) as updates,
            ):
                for done, latest in updates:
                    if progress:
                        bar(done)
                        tell(latest)
        except KeyboardInterrupt:
            self.session.stop()
            if latest is None:
                raise
        except SimulationError as error:
            self.session.stop()
            with contextlib.suppress(Exception):  # The failure may also spoil the result, and is the more useful news.
                error.result = latest()
                error.args = (f"{error}\nThe error's .result has the games before it: sys.last_value.result",)
            raise
        return latest()


class Call(Protocol[P, R]):
    def __call__(self, *arguments: P.args, **options: P.kwargs) -> R: ...

    def stream(self, *arguments: P.args, **options: P.kwargs) -> Study[R]: ...


def study(work: Callable[Concatenate[Session, P], Stream[R]], verdicts: bool = True) -> Call[P, R]:
    """Makes a plain call of a function of a session, with `.stream` for widgets. It serves `workers` and `progress`."""

    def stream(*arguments: Any, **options: Any) -> Study[R]:
        game = next((each for each in (*arguments, *options.values()) if isinstance(each, Game)), None)
        return Study(lambda session: work(session, *arguments, **options), options.get("workers"), game)

    @functools.wraps(work)
    def call(*arguments: Any, **options: Any) -> R:
        return stream(*arguments, **options).complete(options.get("progress", True), verdicts)

    signature: Any = inspect.signature(work)
    result = signature.return_annotation.__args__[0].__args__[1].__args__[-1]
    public = signature.replace(parameters=list(signature.parameters.values())[1:], return_annotation=result)
    vars(call).update(stream=stream, __signature__=public)
    return cast(Call[P, R], call)


def quiet_study(work: Callable[Concatenate[Session, P], Stream[R]]) -> Call[P, R]:
    """One that shows no verdict until it ends."""
    return study(work, verdicts=False)
