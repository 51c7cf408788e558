import nbclient
import nbformat
import pytest

from designkit.core.assets import asset


def run(notebook, folder):
    nbclient.NotebookClient(notebook, timeout=600, resources={"metadata": {"path": folder}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("path", sorted(asset("notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs_from_top_to_bottom(path, tmp_path):
    outputs = run(nbformat.read(path, 4), tmp_path)
    assert outputs and not [output.text for output in outputs if output.get("name") == "stderr"]


def test_workers_play_a_class_and_a_bot_as_last_defined_in_a_cell(tmp_path):
    cell = """
import designkit as dk
class Short(dk.Game):
    def setup(self, dealer): return dk.State()
    def moves(self, state): return [1, 2]
    def play(self, state, move, dealer): state.outcome = dk.Outcome(f"{{move}} {0}")
def bot(game, state, moves, rng): return {0}
print(*set(dk.simulate(Short(), 50, bot, workers=2).games.ending))
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell.format(version)) for version in (1, 2)])
    assert "".join(output.get("text", "") for output in run(notebook, tmp_path)) == "1 1\n2 2\n"
