import os
import re
import shlex
import subprocess
import sys
from doctest import ELLIPSIS, NORMALIZE_WHITESPACE, OutputChecker
from pathlib import Path

import pytest

from docs.reference import PAGES
from lcwh.cli import main
from tests.support import ROOT

TEXTS = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
QUERIES = [
    pytest.param(query, id=f"{path.stem}-{number}")
    for path, text in TEXTS.items()
    for number, query in enumerate(re.findall(r"```sql\n(.*?)```", text, re.DOTALL), start=1)
]


@pytest.mark.parametrize("query", QUERIES)
def test_every_query_in_the_docs_has_an_answer(full, query):
    assert full.query(query).notna().any(axis=None)


@pytest.mark.parametrize("page", PAGES)
def test_generated_pages_are_current(page):
    assert TEXTS[ROOT / "docs" / page] == PAGES[page](), "Run: python -m docs.reference"


def test_every_command_and_option_has_help():
    for command in main.commands.values():
        assert command.help
        assert all(option.help for option in command.params if option.param_type_name == "option")


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for path, text in TEXTS.items():
        assert [link for link in re.findall(r"\]\((?!http)([^)#]+)", text) if not (path.parent / link).exists()] == []
    assert [path.name for path in ROOT.glob("docs/*.md") if f"docs/{path.name}" not in TEXTS[ROOT / "README.md"]] == []


def steps(text):
    """Each Python block, and each command of a console block with the output that is shown for it."""
    for language, block in re.findall(r"```(python|console)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            yield shlex.join(["python", "-c", block]), ""
        else:
            yield from re.findall(r'(?m)^\$ ((?:"[^"]*"|\\\n|[^"\n])*)\n((?:(?!\$ ).*\n)*)', block)


@pytest.mark.parametrize("page", ["README.md", "docs/diagnose.md", "docs/pilot.md", "docs/study.md"])
def test_the_runs_in_the_manual_give_what_it_shows(page, tmp_path):
    environment = os.environ | {"PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}
    environment["LCWH_DB"] = str(tmp_path / "lcwh.duckdb")
    # Only a walk-through's Python stands on its own.
    chosen = [step for step in steps(TEXTS[ROOT / page]) if step[1] or page == "docs/pilot.md"]
    assert len(chosen) > 1
    for command, shown in chosen:
        if command.startswith("cat "):
            (tmp_path / command.removeprefix("cat ")).write_text(shown)
            continue
        ran = subprocess.run(command, shell=True, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert ran.returncode == 0, ran.stderr
        answer = ran.stdout or ran.stderr
        assert OutputChecker().check_output(shown, answer, ELLIPSIS | NORMALIZE_WHITESPACE), f"{command}\n{answer}"
