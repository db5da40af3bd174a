"""Runs the snippets of every page, in order, in a scratch folder.

sh       each line must succeed, or else end in `# exits N`
python   one namespace for the page; functions called `test_...` are called
prolog   must load, beside the shipped rules or alone
output   lines that the snippet before it printed; `...` stands for any others

A snippet whose first line is a comment holding only a file name is saved under that name. One that follows a line
`<!-- not run: why -->` is left out, as are the lines that install warplog.
"""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from tests.support.cli import warplog
from warplog import reference
from warplog.engine import RuleError, Source, load
from warplog.rulebook import library
from warplog.rules import DIRECTORY as RULES

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", ROOT / "examples/README.md", *ROOT.glob("docs/*.md")])
SNIPPET = re.compile(r"^(<!-- not run: [^\n]+ -->\n+)?```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?://|;|#) ([\w.-]+\.\w+)\n")
SET_UP = ("make", "pip", "git", "cd", "source", ".", "export")
OPTIONAL_PROGRAMS = re.compile(r"souffle|llc-\d+|opt-\d+|clang-\d+|glslangValidator|spirv-\w+")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_snippets(page, tmp_path, monkeypatch):
    for folder in ("datasets", "examples", "rules"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    namespace, printed = {}, ""
    for is_left_out, language, text in SNIPPET.findall(page.read_text(encoding="utf-8")):
        if is_left_out:
            continue
        if name := FILE_NAME.match(text):
            Path(name[1]).write_text(text, encoding="utf-8")
        if language == "sh":
            printed = "".join(map(run_line, text.replace("\\\n", " ").splitlines()))
        elif language == "python":
            printed = run_python(text, namespace)
        elif language == "prolog":
            load_rules(text, is_saved=bool(name))
        elif language == "output":
            assert_printed(text, printed)
        else:
            assert name or language in ("text", "llvm", "json", "glsl", "diff"), f"what is a `{language}` snippet?"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links(page):
    prose = SNIPPET.sub("", page.read_text(encoding="utf-8"))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / (file or page.name)
        assert target.exists(), file
        if anchor:
            assert anchor in anchors_of(target)


def test_the_reference_page_is_the_generated_one():
    assert (ROOT / "docs/relations.md").read_text(encoding="utf-8") == reference.page()


@cache
def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def run_line(line):
    words = shlex.split(line, comments=True)
    if not words or words[0] in SET_UP or words[1:3] in (["-m", "pip"], ["-m", "venv"]):
        return ""
    for word in words:
        if OPTIONAL_PROGRAMS.fullmatch(word) and not shutil.which(word):
            pytest.skip(f"{word} is not installed")
    is_plain = not re.search(r"[|<>&;$*]", re.sub(r"'[^']*'", "", line))
    if Path(words[0]).name == "warplog" and is_plain:
        status, out, err = warplog(*words[1:])
    else:
        done = subprocess.run(["bash", "-o", "pipefail", "-c", line], capture_output=True, text=True, timeout=600)
        status, out, err = done.returncode, done.stdout, done.stderr
    expected = re.search(r"# exits (\d+)", line)
    assert status == (int(expected[1]) if expected else 0), f"{line}\n{err}"
    return out + err


def run_python(text, namespace):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(text, namespace)
        for name in [name for name in namespace if name.startswith("test_")]:
            namespace.pop(name)()
    return printed.getvalue()


def load_rules(text, is_saved):
    """A saved file may be wrong on purpose. The snippets that use it judge it."""
    source = Source(text, "snippet.dl")
    try:
        library.with_rules(library.shipped(), [source])
    except RuleError:
        if not is_saved:
            load([source], [RULES])


def assert_printed(expected, printed):
    remaining = iter(" ".join(line.split()) for line in printed.splitlines())
    for line in expected.splitlines():
        if line.strip() not in ("", "..."):
            assert " ".join(line.split()) in remaining, f"{line!r} is missing from:\n{printed}"
