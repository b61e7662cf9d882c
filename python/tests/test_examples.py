"""Runs the examples of the docs page, of the docstrings and of the notebook."""

import doctest
import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

import queencount

PROJECT = Path(__file__).resolve().parents[2]


def assert_passes(text, name, names):
    examples = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert attempted > 0 and failed == 0


def test_the_docs_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (PROJECT / "docs" / "python.md").read_text(encoding="utf-8")
    assert_passes("\n".join(re.findall("```pycon\n(.*?)```", page, re.DOTALL)), "python.md", {})


def test_the_docstrings():
    public = {name: getattr(queencount, name) for name in queencount.__all__}
    assert all(value.__doc__ for value in public.values())
    text = "\n\n".join(value.__doc__ for value in [queencount, *public.values()])
    assert_passes(text, "docstrings", public)


def test_the_notebook_runs_and_draws(tmp_path):
    notebook = nbformat.read(PROJECT / "python" / "example.ipynb", as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output for output in outputs if output.get("name") == "stderr"] == []
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert (kinds.count("image/svg+xml"), kinds.count("text/html")) == (4, 1)
