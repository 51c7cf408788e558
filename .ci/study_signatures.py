"""Has the reference show a study as it is called: without its session, and with its result in place of its stream."""

import griffe


class StudySignatures(griffe.Extension):
    def on_function_instance(self, *, func: griffe.Function, **_: object) -> None:
        if any(str(each.value) in ("study", "quiet_study") for each in func.decorators):
            func.parameters = griffe.Parameters(*list(func.parameters)[1:])
            func.returns = func.returns.slice
