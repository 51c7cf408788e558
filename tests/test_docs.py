import inspect
import json
import re
import runpy
from pathlib import Path

import pytest
from small_sizes import hasten

import designkit as dk
from designkit.games import Candyland, Fridge, HotAndFresh, OnTheTurn

ROOT = Path(__file__).parent.parent
PAGES = {
    page: page.read_text(encoding="utf-8") for page in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
}
GAMES = {"fridge": Fridge, "on-the-turn": OnTheTurn, "candyland": Candyland, "hot-and-fresh": HotAndFresh}


def samples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.DOTALL | re.MULTILINE)


def ledger_table(game):
    rows = [
        f"| `{name}` | {'none' if value is None else value} | {rule.mark} | {rule.sentence}.{f' {rule.why}' * bool(rule.why)} |"
        for (name, rule), value in zip(game.rules.items(), game.rule_values().values(), strict=True)
    ]
    return "\n".join(["| Rule | Default | Mark | Meaning, and why |", "|---|---|---|---|", *rows])


def documented_calls():
    """Each page's samples, and those of a release's manual wherever the page no longer begins with them."""
    pages = {
        f"{page.parent.name}-" * (page.parent.name == "questions") + page.stem: samples(page, "python")
        for page in PAGES
    }
    for file in ROOT.glob("tests/released/*/calls.json"):
        for name, blocks in json.loads(file.read_text(encoding="utf-8")).items():
            if pages.get(name, [])[: len(blocks)] != blocks:
                pages[f"{file.parent.name}-{name}"] = blocks
    return [pytest.param(blocks, id=name) for name, blocks in pages.items() if blocks]


@pytest.mark.slow
@pytest.mark.parametrize("blocks", documented_calls())
def test_a_pages_samples_run_in_order(blocks, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hasten(monkeypatch.setattr)
    names = {"__name__": "__main__"}
    for sample in blocks:
        exec(sample, names)


def test_the_sample_variant_opens(tmp_path):
    (tmp_path / "v.toml").write_text(samples(ROOT / "docs" / "files-and-limits.md", "toml")[0])
    assert dk.load(tmp_path / "v.toml").demerit_costs == (0, 1, 6)


@pytest.mark.parametrize("name", GAMES)
def test_a_games_page_has_its_ledger_as_it_stands(name):
    assert ledger_table(GAMES[name]()) in PAGES[ROOT / "docs" / "games" / f"{name}.md"]


def test_the_reference_is_as_the_code_stands():
    page = runpy.run_path(str(ROOT / ".ci" / "reference.py"))["page"]()
    assert PAGES[ROOT / "docs" / "reference.md"] == page, "Run: python .ci/reference.py"
    assert "dk.simulate(game, games=None" in page


def test_every_link_leads_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page.name, file)
            assert not anchor or re.search(f"^#+ {anchor.replace('-', ' ')}$", PAGES[target], re.I | re.M), (
                page.name,
                anchor,
            )


def public_callables():
    for module in (dk, dk.draw, dk.games, dk.piles, dk.tracks, dk.grids):
        own = [name for name, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__]
        for name in getattr(module, "__all__", own):
            if name[0] != "_" and name != "Bot" and callable(value := getattr(module, name)):
                yield name, value


def test_every_public_name_explains_its_arguments():
    unexplained = []
    for name, value in public_callables():
        doc = value.__doc__ or ""
        has_its_own = not (
            isinstance(value, type) and issubclass(value, BaseException | dk.Game | dk.draw.Svg | dk.Dealer)
        )
        arguments = inspect.signature(value).parameters if has_its_own else ()
        unexplained += [
            (name, each)
            for each in ["", *arguments]
            if not doc or each and not re.search(rf"`{each}\b|^ +{each}:", doc, re.M)
        ]
    assert not unexplained
