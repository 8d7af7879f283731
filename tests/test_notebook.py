from importlib.util import find_spec

import nbformat
from nbclient import NotebookClient


def run_cells(folder, *cells):
    """What each cell shows, by media type."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    client = NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}})
    client.execute()
    return [
        {kind: shown for out in cell.outputs for kind, shown in out.get("data", {}).items()} for cell in notebook.cells
    ]


def test_a_notebook_without_widgets(small_file):
    assert find_spec("ipywidgets") is None, "The fault shows only without ipywidgets."
    diagnosis, frame, plot = run_cells(
        small_file.parent,
        "import lcwh; lcwh.diagnose('runs.csv')",
        "warehouse = lcwh.Warehouse(); warehouse.ingest('runs.csv'); warehouse.query('select learner from curves')",
        "warehouse.diagnose('runs').plot()",
    )
    assert "real dip" in diagnosis["text/html"]
    assert "rising" in frame["text/html"]
    assert "image/png" in plot
