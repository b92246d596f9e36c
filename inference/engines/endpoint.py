"""Any OpenAI-compatible server: vLLM, Ray Serve, llama.cpp or a hosted model."""

import os
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any

from inference.chat import as_plain_chat, cut_at_stop
from inference.errors import ModelError, needs_extra
from inference.requests import Reply, Request

with needs_extra("endpoint"):
    import httpx
    import tenacity

# Not OPENAI_API_KEY: a key that is set for one service must not travel to every server that a user names.
KEY_VARIABLE = "SIMPLETEXT_API_KEY"
_TRIES = 6
_LONGEST_WAIT = 600.0
_ASSUMED_CONTEXT = 4096


class _Transient(Exception):
    """A fault that may pass."""

    def __init__(self, cause: str, retry_after: str = "") -> None:
        super().__init__(cause)
        self.seconds: float | None = None
        with suppress(ValueError):
            is_count = retry_after.replace(".", "", 1).isdigit()
            self.seconds = (
                float(retry_after) if is_count else parsedate_to_datetime(retry_after).timestamp() - time.time()
            )


def _pause(state: tenacity.RetryCallState) -> float:
    fault = state.outcome.exception() if state.outcome else None
    if isinstance(fault, _Transient) and fault.seconds is not None:
        return min(max(fault.seconds, 0), _LONGEST_WAIT)
    return tenacity.wait_random_exponential(multiplier=0.5, min=0.25)(state)


class EndpointEngine:
    constrains = False

    def __init__(self, url: str, model: str | None, concurrency: int = 16, timeout: float = 300) -> None:
        try:
            address = httpx.URL(url)
        except httpx.InvalidURL as error:
            raise ModelError(f"the endpoint is not a URL: {error}") from error
        if address.scheme not in ("http", "https") or address.userinfo or address.query:
            raise ModelError(f"the endpoint must look like http://HOST:PORT/v1, with any key in {KEY_VARIABLE}")
        base = str(address).rstrip("/").removesuffix("/chat/completions")
        self._url = base if address.path.strip("/") else f"{base}/v1"
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._concurrency = concurrency
        self._client = httpx.Client(
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=httpx.Timeout(timeout, connect=10),
            limits=httpx.Limits(max_connections=concurrency),
        )
        self._model = model or self._only_model()

    def _fail(self, cause: object) -> ModelError:
        text = " ".join(str(cause).split())
        return ModelError(f"{self._url}: {(text.replace(self._key, '[key]') if self._key else text)[:300]}")

    def _call_once(self, path: str, body: dict[str, Any] | None) -> Any:
        try:
            response = self._client.request("POST" if body else "GET", f"{self._url}/{path}", json=body)
        except httpx.RequestError as error:
            raise _Transient(f"{type(error).__name__}: {error}") from None
        if response.status_code in (408, 409, 429) or response.is_server_error:
            raise _Transient(f"HTTP {response.status_code}", response.headers.get("Retry-After", ""))
        if not response.is_success:
            raise self._fail(f"HTTP {response.status_code}: {response.text}")
        try:
            if not body:
                return {entry["id"]: entry for entry in response.json()["data"]}
            choice = response.json()["choices"][0]
            return str(choice["message"]["content"] or ""), choice.get("finish_reason")
        except (ValueError, LookupError, TypeError):
            raise _Transient("the reply is incomplete, or not in OpenAI's format") from None

    def _call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(_Transient),
            wait=_pause,
            stop=tenacity.stop_after_attempt(_TRIES),
            reraise=True,
        )
        try:
            return retrying(self._call_once, path, body)
        except _Transient as error:
            raise self._fail(f"no answer in {_TRIES} tries: {error}") from None

    def _only_model(self) -> str:
        served = list(self._call("models"))
        if len(served) != 1:
            raise self._fail(f"it serves {len(served)} models, so name one with --model: {', '.join(served)}")
        return served[0]

    @cached_property
    def context_length(self) -> int:
        with suppress(_Transient, ModelError, KeyError):  # listing models is optional
            entry = self._call_once("models", None)[self._model]
            return int(entry.get("max_model_len") or entry["meta"]["n_ctx"])  # vLLM's name, then llama.cpp's
        return _ASSUMED_CONTEXT

    def identity(self) -> dict[str, Any]:
        return {"model": self._model, "revision": None, "engine": "endpoint", "endpoint": self._url}

    def count_tokens(self, text: str) -> int:
        """A high estimate, as the server's tokenizer is unknown."""
        return len(text.encode()) // 2 + 1

    def prompt_length(self, request: Request) -> int:
        return sum(self.count_tokens(message.content) + 8 for message in request.messages)

    def _complete(self, request: Request) -> Reply:
        body = {
            "model": self._model,
            "messages": as_plain_chat(request),
            "max_tokens": request.max_new_tokens,
            "temperature": request.temperature,
            "seed": request.seed,
        }
        text, finish_reason = self._call("chat/completions", body | ({"stop": request.stop} if request.stop else {}))
        answer = cut_at_stop(text, request.stop)
        return Reply(answer.strip(), cut_off=finish_reason == "length" and answer == text)

    def answer(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        waiting = list(enumerate(requests))[::-1]
        in_flight: dict[Future[Reply], int] = {}
        failure: BaseException | None = None
        with ThreadPoolExecutor(self._concurrency) as pool:
            # After a failure nothing new starts, but the replies under way are still handed over to be cached.
            while in_flight or (waiting and not failure):
                while waiting and not failure and len(in_flight) < self._concurrency:
                    position, request = waiting.pop()
                    in_flight[pool.submit(self._complete, request)] = position
                for future in wait(in_flight, return_when=FIRST_COMPLETED).done:
                    position = in_flight.pop(future)
                    if error := future.exception():
                        failure = failure or error
                    else:
                        yield position, future.result()
        if failure:
            raise failure
