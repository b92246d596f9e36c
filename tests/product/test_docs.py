"""Every command in the manual parses, and those that need no model or outside data run as they are written."""

import ast
import importlib
import re
import shlex
import shutil
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import click
import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PACKAGES = ("tasks", "aoa_translation", "evaluation", "submissions", "inference", "benchmarks")
SHELLS = ("sh", "bash", "console", "")
MODEL_OPTIONS = {"--bertscore", "--spurious", "--comet"}
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, *languages):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)
    return [code for language, code in fenced if language in languages]


def commands(texts):
    """The words after `python -m`, for each command of this project."""
    lines = (line for text in texts for line in re.findall(r"python -m ([^|>&;\n]*)", text.replace("\\\n", " ")))
    return [shlex.split(line, comments=True) for line in lines if line.startswith(PACKAGES)]


def parse(module, *arguments):
    is_package = ROOT.joinpath(*module.split(".")).is_dir()
    command = importlib.import_module(f"{module}.__main__" if is_package else module).main
    arguments = list(arguments)
    if "--data" in arguments:  # it must exist
        arguments[arguments.index("--data") + 1] = "."
    while isinstance(command, click.Group) and arguments and not arguments[0].startswith("-"):
        command = command.commands[arguments.pop(0)]
    with suppress(click.exceptions.Exit, click.exceptions.NoArgsIsHelpError):
        context = command.make_context(module, arguments)
        assert not context.args, f"left over: {context.args}"


@pytest.fixture
def samples(tmp_path):
    for folder in (found for package in PACKAGES for found in (ROOT / package).rglob("sample*") if found.is_dir()):
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))


@every_page
def test_commands_parse(page):
    for words in commands(blocks(page, *SHELLS)):
        parse(*words)
        assert all(any(ROOT.glob(word)) for word in words if word.partition("/")[0] in PACKAGES and "/" in word), words
    for words in commands(re.findall(r"`(python -m [^`]*)`", page.read_text("utf-8"))):
        with suppress(click.BadParameter, click.BadOptionUsage):  # a mention may lack values, or have placeholders
            parse(*(word for word in words if word != "..."))


@every_page
def test_commands_that_need_no_model_run(page, samples, call, tmp_path):
    for words in commands(blocks(page, *SHELLS)):
        read = [word for before, word in pairwise(words) if before not in ("--output", "--per-item")]
        is_at_hand = all((tmp_path / word).exists() for word in read if "/" in word or word.endswith(".json"))
        if words[0] in ("submissions", "evaluation") and is_at_hand and not MODEL_OPTIONS & set(words):
            result = call(*words)
            assert (result.exit_code, result.stderr) == (0, ""), words


@every_page
def test_python_examples_import_what_exists(page):
    for code in blocks(page, "python"):
        imports = [node for node in ast.parse(code).body if isinstance(node, ast.Import | ast.ImportFrom)]
        exec(compile(ast.Module(imports, []), page.name, "exec"), {})


@pytest.mark.parametrize("name", ["formats", "metrics", "harness", "architecture"])
def test_python_examples_that_need_no_model_run(name, samples, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for code in blocks(ROOT / "docs" / f"{name}.md", "python"):
        exec(code, {})
        assert capsys.readouterr().out


@every_page
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert heading in {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}
