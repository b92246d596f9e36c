import pytest

from aoa_translation.reader import Reader
from inference import Reply


class Scripted:
    """A model whose answer is a function of the request."""

    constrains = True

    def __init__(self, answer):
        self.answer, self.requests = answer, []

    def generate(self, requests, label=""):
        self.requests += requests
        answers = map(self.answer, requests)
        return [answer if isinstance(answer, Reply) else Reply(answer) for answer in answers]

    def fits(self, request):
        return True

    def describe(self):
        return {"model": "scripted"}

    @property
    def asked(self):
        return [request.messages[-1].content for request in self.requests]


@pytest.fixture
def scripted():
    return Scripted


@pytest.fixture(scope="session")
def reader():
    return Reader()
