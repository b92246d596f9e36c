import json
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import evaluation
from evaluation.__main__ import main

SAMPLES = Path(evaluation.__file__).parent / "samples"


@pytest.fixture
def command():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def source():
    return pd.DataFrame(json.loads((SAMPLES / "input.json").read_text()))


@pytest.fixture
def gold():
    return pd.DataFrame(json.loads((SAMPLES / "reference.json").read_text()))


@pytest.fixture
def files():
    return ["--input", SAMPLES / "input.json", "--gold", SAMPLES / "reference.json"]


@pytest.fixture
def make_run(source, gold):
    """A run that gives the reference for its first `right` items, and copies the rest."""

    def make_run(run_id, right):
        texts = [*gold.simplified_snt[:right], *source.source_snt[right:]]
        return gold.assign(simplified_snt=texts, run_id=run_id, manual=0)

    return make_run


@pytest.fixture
def store(tmp_path):
    def store(name, frame):
        frame.to_json(tmp_path / name, orient="records")
        return tmp_path / name

    return store
