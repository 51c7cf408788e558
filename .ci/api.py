"""Fails if a function, class, argument or default of a release is gone or changed. It needs the git history."""

import contextlib
import io
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

import griffe

from designkit.aliases import MOVED

ROOT = Path(__file__).resolve().parent.parent
RELEASES = sorted(folder.parent.name for folder in ROOT.glob("tests/released/*/said.json"))


def released(commit: str) -> griffe.Module:
    archive = subprocess.run(["git", "archive", commit, "designkit"], cwd=ROOT, check=True, capture_output=True).stdout
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        return loaded(Path(folder))


def loaded(folder: Path) -> griffe.Module:
    package = griffe.load("designkit", search_paths=[folder], try_relative_path=False, allow_inspection=False)
    assert isinstance(package, griffe.Module)
    return package


def _modules(module: griffe.Module) -> list[griffe.Module]:
    inner = [member for member in module.members.values() if isinstance(member, griffe.Module)]
    return [module, *(deeper for each in inner for deeper in _modules(each))]


def with_old_names(package: griffe.Module) -> griffe.Module:
    """griffe reads source, so it is told what the table of aliases does at import. It does not compare through
    an alias, so each is replaced by what it names."""
    modules = _modules(package)
    for old, new in MOVED.items():
        parent, _, name = old.replace(":", ".").rpartition(".")
        package[parent].members[name] = package[new.replace(":", ".")]
    for module in modules:
        for name, member in module.members.items():
            if member.is_alias and member.target_path.startswith("designkit."):  # type: ignore[union-attr]
                with contextlib.suppress(griffe.AliasResolutionError):  # It does not see `A, B = 1, 2`.
                    module.members[name] = member.final_target  # type: ignore[union-attr]
    return package


def mark_public(old: griffe.Module) -> None:
    """Whatever a module defines without a leading underscore, and all that the package itself offers."""
    for name, member in old.members.items():
        offered = old.parent is None and member.is_alias and member.target_path.startswith("designkit.")  # type: ignore[union-attr]
        if not name.startswith("_") and (offered or not member.is_alias):
            member.public = True
        if isinstance(member, griffe.Module):
            mark_public(member)


def _is_corrected(breakage: griffe.Breakage) -> bool:
    """A Workbench left to random bots gave figures that meant nothing. Every call still works."""
    is_a_default = breakage.kind is griffe.BreakageKind.PARAMETER_CHANGED_DEFAULT
    return is_a_default and breakage.obj.path.endswith("Workbench.__init__") and breakage.old_value.name == "bots"


def breakages(old: griffe.Module, new: griffe.Module) -> Iterator[str]:
    mark_public(old)
    for breakage in griffe.find_breaking_changes(old, new):
        # How an attribute is worked out is no promise; a rule's default is held by the released files in the tests.
        if breakage.kind is not griffe.BreakageKind.ATTRIBUTE_CHANGED_VALUE and not _is_corrected(breakage):
            yield f"{breakage.obj.path}: {breakage.kind.value} ({breakage.old_value} to {breakage.new_value})"


def main() -> int:
    found = [
        f"{commit}: {line}" for commit in RELEASES for line in breakages(released(commit), with_old_names(loaded(ROOT)))
    ]
    print("\n".join(found) or f"Every name and signature of {', '.join(RELEASES)} still stands.")
    return 1 if found or not RELEASES else 0


if __name__ == "__main__":
    sys.exit(main())
