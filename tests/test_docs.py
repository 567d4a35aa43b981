"""The README's commands and the docs' examples run, and their links and names are real."""

import re
import shlex
from pathlib import Path

import pytest

import microvolve as mv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
QUICK_SEARCH = ("--budget", "600", "--no-held-out")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def test_the_readmes_commands_run_in_order(microvolve, tmp_path):
    (tmp_path / "ambush.toml").write_text(blocks(PAGES[0], "toml")[0], encoding="utf-8")
    commands = re.findall(r"(?:^|bin/)microvolve (.*)", "".join(blocks(PAGES[0], "sh")), re.MULTILINE)
    assert len(commands) >= 5
    for command in commands:
        arguments = shlex.split(command, comments=True)
        finished = microvolve(*arguments, *(QUICK_SEARCH if arguments[0] == "evolve" else ()))
        assert finished.returncode == 0, finished.stderr
    champion = mv.fight("vultures-vs-zealots", tmp_path / "runs" / "vultures-vs-zealots", games=100, seed=9)
    assert champion.theirs.lost >= 24
    assert champion.ours.lost <= 0.5


@pytest.mark.parametrize("page", [PAGES[0], ROOT / "docs" / "python.md"], ids=lambda page: page.name)
def test_python_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in blocks(page, "python"):
        exec(example, {})
    assert capsys.readouterr().out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", ["tactician", "ecsl", "bayesian"])
def test_a_controllers_page_uses_every_parameter(name):
    text = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    assert [key for key in mv.Policy(name).parameters if not re.search(rf"\b{key}\b", text)] == []
