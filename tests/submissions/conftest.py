import json

import pytest
from click.testing import CliRunner

from submissions.__main__ import main


@pytest.fixture
def save(tmp_path):
    """Write bytes, text or JSON rows to a file of the given name."""

    def save(name, content):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def submissions():
    return lambda *arguments: CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def sentences():
    return [{"snt_id": f"G1_7_{n}", "source_snt": f"Sentence {n} is complicated."} for n in (1, 2, 3)]


@pytest.fixture
def run_rows(sentences):
    return [
        {"run_id": "Team_Task3.1_x", "manual": 0, "snt_id": row["snt_id"], "simplified_snt": "It is hard."}
        for row in sentences
    ]
