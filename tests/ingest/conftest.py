import pytest


@pytest.fixture
def load(warehouse, tmp_path):
    """Ingests text, bytes or an object, and gives the curves."""

    def run(content, **options):
        if isinstance(content, str | bytes):
            path = tmp_path / "given.csv"
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            content = path
        warehouse.ingest(content, source="given", analyses=[], **options)
        return warehouse._store.records("from curves order by dataset, learner, labels, metric, split")

    return run


@pytest.fixture
def folder(tmp_path):
    """Writes {path: text} into a folder, and gives the folder."""

    def write(files):
        for name, text in files.items():
            (tmp_path / "results" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "results" / name).write_text(text)
        return tmp_path / "results"

    return write
