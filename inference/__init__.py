"""Models: engines, batching and the generation cache."""

from inference.errors import ModelError
from inference.language_model import LanguageModel
from inference.requests import Generator, Message, Reply, Request

__all__ = ["Generator", "LanguageModel", "Message", "ModelError", "Reply", "Request"]
