"""Loading with transformers: quietly, without remote code, and with one-line errors."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from inference.errors import ModelError, needs_extra


@contextmanager
def _loading(folder: Path) -> Iterator[Any]:
    with needs_extra("models"):
        import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except ModelError:
        raise
    except Exception as error:  # a broken checkpoint fails in many libraries, each with its own error
        raise ModelError(f"cannot load the model in {folder}: {str(error).strip().splitlines()[0]}") from error


def load_tokenizer(folder: Path) -> Any:
    with _loading(folder) as transformers:
        return transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)


def load_model(auto_class: str, folder: Path, adapter: Path | None = None, **settings: Any) -> Any:
    """Load with one of transformers' `AutoModel...` classes, and merge a LoRA adapter into the weights."""
    with _loading(folder) as transformers:
        model = getattr(transformers, auto_class).from_pretrained(folder, trust_remote_code=False, **settings)
    if adapter:
        with needs_extra("aoa"):
            from peft import PeftModel
        with _loading(adapter):
            model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
    return model.eval()


def torch_placement() -> tuple[str, Any]:
    """The device and the fastest floating-point type that it supports."""
    with needs_extra("models"):
        import torch

    if torch.cuda.is_available():
        return "cuda", torch.bfloat16 if torch.cuda.is_bf16_supported() else torch.float16
    return "cpu", torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
