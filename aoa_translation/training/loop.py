"""AdamW with a linear decay. The output is always the epoch of least dev loss, and a killed training resumes."""

import json
import logging
import math
import random
import shutil
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from aoa_translation.outcome import Item
from aoa_translation.pipeline import read_input
from aoa_translation.prompting import Prompts
from aoa_translation.reader import Reader
from aoa_translation.settings import LOOPS, Training
from aoa_translation.training.learners import AdapterLearner, Example, Learner, PostEditorLearner, torch
from aoa_translation.training.progress import FORMAT_VERSION, Progress
from inference.batching import in_batches
from inference.checkpoints import find_checkpoint
from inference.errors import ModelError
from inference.loading import torch_placement
from inference.storage import fingerprint
from submissions import InputError, load_gold
from submissions.atomic import atomic_write
from submissions.errors import warn
from submissions.tables import Source

log = logging.getLogger(__name__)
SECONDS_BETWEEN_SAVES = 120.0
LONGEST_EXAMPLE = 1024  # tokens
_TOKENS_AT_ONCE = {"cpu": 768, "cuda": 8192}


def train(
    pairs: Source,
    dev_pairs: Source,
    base_model: str,
    output: Path,
    training: Training | None = None,
    reader: Reader | None = None,
    prompts: Path | None = None,
) -> pd.DataFrame:
    """Train on rows of id, source, translation and reference, or go on training. Gives each epoch's dev loss."""
    from filelock import FileLock, Timeout

    training, output = training or Training(), Path(output)
    if output.is_dir() and any(output.iterdir()) and not (output / "resume").is_dir():
        raise InputError(f"{output} is not empty, and holds no training to resume; give another --output")
    rows = [_read_pairs(source) for source in (pairs, dev_pairs)]
    base = find_checkpoint(base_model)
    learner: Learner = (
        AdapterLearner(base, training, reader or Reader(), Prompts(prompts))
        if training.method in LOOPS
        else PostEditorLearner(base, training)
    )
    examples, dev = (_examples(learner, *named) for named in rows)
    (output / "resume").mkdir(parents=True, exist_ok=True)
    progress = Progress(fingerprint(base.revision, asdict(training), examples, dev))
    try:
        with FileLock(output / "resume" / "lock", timeout=0):
            _fit(learner, examples, dev, training, progress, output)
    except Timeout:
        raise InputError(f"another training is writing to {output}") from None
    record = {"format_version": FORMAT_VERSION, "model": base.name, "revision": base.revision, **asdict(training)}
    record |= {"learning_rate": training.initial_rate, "examples": len(examples), "dev_losses": progress.dev_losses}
    if not (output / "training.json").exists():  # a new file date would make the engine convert the model again
        atomic_write(output / "training.json", json.dumps(record, indent=2) + "\n")
    losses = pd.DataFrame({"epoch": range(1, training.epochs + 1), "dev_loss": progress.dev_losses})
    return losses.assign(kept=losses.index == losses["dev_loss"].idxmin())


def _read_pairs(source: Source) -> tuple[str, list[tuple[Item, str]]]:
    data, gold = read_input(source), load_gold(source, ["aoa"])
    references = dict(zip(gold.ids, gold.frame["references"], strict=True))
    texts = data.frame.reindex(columns=list(Item._fields)).astype(object).fillna("").to_numpy()
    return data.name, [
        (Item(*row), text) for item, row in zip(data.ids, texts, strict=True) for text in references[item]
    ]


def _examples(learner: Learner, name: str, pairs: list[tuple[Item, str]]) -> list[Example]:
    made = (learner.example(item, reference) for item, reference in pairs if item.translation and reference)
    examples = [example for example in made if example and _length(example) <= LONGEST_EXAMPLE]
    causes = f"an empty text, no hard word for this age, or more than {LONGEST_EXAMPLE:,} tokens"
    if not examples:
        raise InputError(f"{name}: there is nothing to learn from, since every pair has {causes}")
    if len(examples) < len(pairs):
        warn(f"{name}: {len(pairs) - len(examples):,} of {len(pairs):,} pairs are left out for {causes}")
    return examples


def _length(example: Example) -> int:
    return len(example.prompt) + len(example.answer)


def _fit(
    learner: Learner, examples: list[Example], dev: list[Example], training: Training, progress: Progress, output: Path
) -> None:
    torch.manual_seed(training.seed)
    model = learner.load()
    weights = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    optimizer = torch.optim.AdamW(weights.values(), training.initial_rate, weight_decay=0.0)
    state = output / "resume" / "state.safetensors"
    progress.restore(state, weights, optimizer)
    steps_an_epoch = math.ceil(len(examples) / training.batch_size)
    steps, saved_at = steps_an_epoch * training.epochs, time.monotonic()
    log.info(
        "Training %s weights on %s pairs, from step %d of %d",
        f"{sum(map(torch.numel, weights.values())):,}",
        f"{len(examples):,}",
        progress.step,
        steps,
    )
    with tqdm(desc="training", total=steps, initial=progress.step, leave=False, disable=None) as bar:
        for epoch in range(progress.step // steps_an_epoch, training.epochs):
            order = random.Random(f"{training.seed} {epoch}").sample(examples, len(examples))
            for start in range(progress.step % steps_an_epoch * training.batch_size, len(order), training.batch_size):
                if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                    progress.save(state, weights, optimizer)
                    saved_at = time.monotonic()
                torch.manual_seed(training.seed + progress.step)  # so that a resumed training drops out alike
                optimizer.param_groups[0]["lr"] = training.initial_rate * (1 - progress.step / steps)
                _mean_loss(learner, model.train(), order[start : start + training.batch_size])
                torch.nn.utils.clip_grad_norm_(weights.values(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
                progress.step += 1
                bar.update()
            with torch.no_grad():
                loss = _mean_loss(learner, model.eval(), dev)
            if not math.isfinite(loss):
                raise ModelError(f"the dev loss is {loss} after epoch {epoch + 1}: lower --learning-rate")
            log.info("Epoch %d: dev loss %.4f", epoch + 1, loss)
            if loss < min(progress.dev_losses, default=math.inf):
                _publish(partial(learner.save, model), output)
            progress.dev_losses.append(loss)
            progress.save(state, weights, optimizer)


def _mean_loss(learner: Learner, model: Any, examples: Sequence[Example]) -> float:
    """The loss of an answer's token; in training, with its gradient. It is summed over pieces of like length."""
    device, dtype = torch_placement()
    tokens = sum(len(example.answer) for example in examples)

    def run(positions: list[int]) -> Iterator[tuple[int, float]]:
        with torch.autocast(device, torch.bfloat16, enabled=dtype == torch.bfloat16):
            loss = learner.loss(model, [examples[position] for position in positions]) / tokens
        if model.training:
            loss.backward()
        return ((position, loss.item() / len(positions)) for position in positions)

    return sum(share for _, share in in_batches(list(map(_length, examples)), run, _TOKENS_AT_ONCE[device]))


def _publish(save: Callable[[Path], None], output: Path) -> None:
    """Each file takes its place whole."""
    draft = output / "resume" / "draft"
    shutil.rmtree(draft, ignore_errors=True)
    save(draft)
    for file in list(draft.iterdir()):
        file.replace(output / file.name)
    draft.rmdir()
