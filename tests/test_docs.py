"""Every example in the manual runs, and the manual's links and names are real.

A page is followed from top to bottom in an empty folder. A block whose first line is a comment with a file's name is
saved as that file. A `console` block is for what cannot run here, such as a benchmark or the real game.
"""

import json
import re
import shlex
import shutil
import tomllib
from pathlib import Path

import pytest

import microvolve as mv

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.\w+)\n")
# By command: what makes it quick, unless the example gives one of the options before it.
SHORTCUTS = {
    "evolve": ({"--budget", "--resume"}, ("--budget", "200", "--no-prune", "--no-held-out")),
    "fight": ({"--games"}, ("--games", "20")),
    "balance": ({"--games"}, ("--games", "20")),
    "export": (set(), ("--quick",)),
}
PARSERS = {"toml": tomllib.loads, "json": json.loads}


def text_of(page):
    return page.read_text(encoding="utf-8")


def commands_in(block):
    """The arguments of each `microvolve` command. A line without one may only install the package, or test it."""
    for line in block.replace("\\\n", " ").splitlines():
        if found := re.search(r"(?:^|bin/)microvolve (.*)", line):
            arguments = shlex.split(found[1], comments=True)
            own_options, shortcut = SHORTCUTS.get(arguments[0], (set(), ()))
            yield arguments if own_options & set(arguments) else [*arguments, *shortcut]
        else:
            assert not line or "pip install" in line, f"nothing runs this example: {line}"


@pytest.mark.parametrize("page", [page for page in PAGES if BLOCK.search(text_of(page))], ids=lambda page: page.name)
def test_a_pages_examples_run_in_order(page, command, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    names = {"__name__": "__main__"}
    for language, block in BLOCK.findall(text_of(page)):
        if file := FILE_NAME.match(block):
            (tmp_path / file[1]).write_text(block, encoding="utf-8")
        elif language == "python":
            exec(block, names)
        elif language == "sh":
            for arguments in commands_in(block):
                finished = command(*arguments)
                assert not finished.returncode, (arguments, finished.stderr)
        if language in PARSERS:
            PARSERS[language](block)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text_of(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, file, anchor):
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(page)))
    assert [link for link in links if not leads_somewhere(page, *link)] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name}" not in text_of(README)] == []


@pytest.mark.parametrize("name", ["tactician", "ecsl", "bayesian"])
def test_a_controllers_page_uses_every_parameter(name):
    text = text_of(ROOT / "docs" / f"{name}.md")
    assert [key for key in mv.Policy(name).parameters if not re.search(rf"\b{key}\b", text)] == []
