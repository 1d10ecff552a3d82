"""The notebooks run, quietly, and are committed with small outputs."""

import json
from pathlib import Path

import pytest

NOTEBOOKS = sorted(Path(__file__).parent.parent.joinpath("notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook["cells"] for output in cell.get("outputs", [])]


@pytest.mark.long
@each_notebook
def test_a_notebook_runs_with_nothing_on_stderr(path, tmp_path, monkeypatch):
    import nbformat  # which takes seconds, and only long tests need it
    from nbclient import NotebookClient

    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    assert [output for output in outputs(notebook) if output.get("name") == "stderr"] == []


@each_notebook
def test_a_notebook_is_committed_with_small_outputs(path):
    assert outputs(json.loads(path.read_bytes()))
    assert path.stat().st_size < 600_000
