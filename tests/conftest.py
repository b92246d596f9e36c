import os
import subprocess
import sys
from pathlib import Path

import pytest

from inference.storage import cache_folder

ROOT = Path(__file__).parents[1]
_USER_CACHE = cache_folder()


@pytest.fixture(scope="session", autouse=True)
def _session_cache(tmp_path_factory):
    os.environ["SIMPLETEXT_CACHE"] = str(_new_cache(tmp_path_factory))


@pytest.fixture
def empty_cache(tmp_path_factory, monkeypatch):
    folder = _new_cache(tmp_path_factory)
    monkeypatch.setenv("SIMPLETEXT_CACHE", str(folder))
    return folder


def _new_cache(tmp_path_factory):
    """No answers, but the models that are already downloaded and converted."""
    folder = tmp_path_factory.mktemp("cache")
    for name in ("downloads", "openvino-v1", "tokenizers-v1"):
        (_USER_CACHE / name).mkdir(parents=True, exist_ok=True)
        (folder / name).symlink_to(_USER_CACHE / name)
    return folder


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data sets are not in ../shared/data")
    return folder


@pytest.fixture
def start_module(tmp_path):
    """Start `python -m ...` in an empty folder."""

    def start(*arguments, **options):
        return subprocess.Popen(
            [sys.executable, "-m", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    return start


@pytest.fixture
def run_module(start_module):
    def run(*arguments, **options):
        process = start_module(*arguments, **options)
        output, errors = process.communicate(timeout=600)
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    return run
