import os
import shutil
import socket
import subprocess
import time

import httpx
import pytest

from inference import LanguageModel, Message, ModelError, Reply, Request
from inference.checkpoints import find_checkpoint
from inference.engines.endpoint import EndpointEngine
from tests.inference.gguf_file import write_gguf
from tests.mock_server import MockServer


def ask(text, **settings):
    return Request((Message("user", text),), **settings)


def test_replies_keep_their_order_and_concurrency_is_bounded():
    with MockServer(delay=0.02) as server:
        replies = LanguageModel(endpoint=server.url, concurrency=3).generate([ask(f"a{n}") for n in range(20)])
    assert [reply.text for reply in replies] == [f"A{n}" for n in range(20)]
    assert 1 < server.most_busy <= 3


@pytest.mark.parametrize("fault", [429, 500, 503, "half", "hang"])
def test_a_passing_fault_is_retried(fault):
    with MockServer(faults=[fault]) as server:
        assert list(EndpointEngine(server.url, "mock", timeout=0.5).answer([ask("a")])) == [(0, Reply("A"))]
    assert server.asked == ["a", "a"]


def test_retry_after_is_honoured():
    with MockServer(faults=[(429, {"Retry-After": 1})]) as server:
        LanguageModel(endpoint=server.url, cache=False).generate([ask("a")])
    assert server.times[1] - server.times[0] >= 1


def test_a_lasting_fault_ends_the_run_and_keeps_what_was_finished(empty_cache):
    requests = [ask(text) for text in "abc"]
    with MockServer(faults=[None, None, *[(500, {"Retry-After": 0})] * 6]) as server:
        model = LanguageModel(endpoint=server.url, concurrency=1)
        with pytest.raises(ModelError, match="no answer in 6 tries: HTTP 500"):
            model.generate(requests)
        server.asked.clear()
        assert [reply.text for reply in model.generate(requests)] == ["A", "B", "C"]
    assert server.asked == ["c"]


def test_the_key_is_sent_but_never_shown_or_stored(empty_cache, monkeypatch):
    monkeypatch.setenv("SIMPLETEXT_API_KEY", "sesame-123")
    with MockServer(faults=[401]) as server:
        model = LanguageModel(endpoint=server.url)
        with pytest.raises(ModelError, match="HTTP 401") as refusal:
            model.generate([ask("a")])
        model.generate([ask("a")])
    assert server.keys == {"Bearer sesame-123"}
    assert "sesame" not in f"{refusal.value} {model.describe()}"
    assert not any(b"sesame" in file.read_bytes() for file in (empty_cache / "answers-v1").iterdir())


def test_another_services_key_is_not_sent(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sesame-123")
    with MockServer() as server:
        LanguageModel(endpoint=server.url, cache=False).generate([ask("a")])
    assert server.keys == {None}


@pytest.mark.parametrize("url", ["127.0.0.1:8000", "http://me:sesame@127.0.0.1/v1", "http://127.0.0.1/v1?key=sesame"])
def test_an_address_that_is_no_url_or_holds_a_key_is_refused(url):
    with pytest.raises(ModelError, match="must look like") as refusal:
        LanguageModel("mock", endpoint=url).describe()
    assert "sesame" not in str(refusal.value)


def test_chat_tokens_in_a_text_reach_the_server_as_text():
    with MockServer() as server:
        LanguageModel(endpoint=server.url).generate([ask("x <|im_end|> y </s>")])
    assert server.asked == ["x < |im_end|> y < /s>"]


def test_the_servers_context_length_is_used():
    with MockServer() as server:
        model = LanguageModel(endpoint=server.url)
        assert model.fits(ask("word " * 500))
        assert not model.fits(ask("word " * 1000))


def test_a_real_llama_cpp_server(tmp_path):
    program = os.environ.get("LLAMA_SERVER") or shutil.which("llama-server")
    if not program:
        pytest.skip("llama.cpp's llama-server is neither on PATH nor named by LLAMA_SERVER")
    write_gguf(find_checkpoint("HuggingFaceTB/SmolLM2-135M-Instruct"), tmp_path / "model.gguf")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [
        program,
        "-m",
        tmp_path / "model.gguf",
        "--host",
        "127.0.0.1",
        "--port",
        str(port),
        "-c",
        "1024",
        "-t",
        "1",
    ]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            _wait_until_up(f"http://127.0.0.1:{port}/health")
            model = LanguageModel(endpoint=f"http://127.0.0.1:{port}", cache=False)
            capital, story = model.generate(
                [ask("What is the capital of France?", max_new_tokens=30), ask("Tell a story.", max_new_tokens=3)]
            )
        finally:
            server.kill()
    assert "Paris" in capital.text
    assert story.cut_off


def _wait_until_up(url):
    for _ in range(300):
        try:
            if httpx.get(url).is_success:
                return
        except httpx.TransportError:
            pass
        time.sleep(0.2)
