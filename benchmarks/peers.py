"""What a user would run without this toolkit, on the files of `benchmarks.inputs` in the current folder.

Each function is called in a process of its own, and imports what it needs, so that its start-up counts.
"""

import json
import time
from pathlib import Path


def _lines(name: str) -> list[str]:
    return Path(name).read_text("utf-8").splitlines()


def validate() -> None:
    import jsonschema

    schema = Path(__file__).parents[1] / "submissions/schemas/2024-3.1.json"
    jsonschema.validate(json.loads(Path("run0.json").read_bytes()), json.loads(schema.read_bytes()))


def pack() -> None:
    import zipfile

    validate()
    with zipfile.ZipFile("peer.zip", "w", zipfile.ZIP_DEFLATED) as upload:
        upload.write("run0.json")


def term_f1() -> None:
    import pandas as pd

    run, gold = pd.read_json("run0.json"), pd.read_json("gold.json")
    print(2 * len(run.merge(gold, on=["snt_id", "term"])) / (len(run) + len(gold)))


def embed_tokens() -> None:
    """The model's part of BERTScore, as the bert-score package runs it: float32, 10 layers, batches of 64."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from inference.checkpoints import find_checkpoint

    folder = find_checkpoint("roberta-base").folder
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder, num_hidden_layers=10)
    texts = sorted({text for name in ("input", "gold", "run0") for text in _lines(f"{name}.txt")}, key=len)
    with torch.inference_mode():
        for start in range(0, len(texts), 64):
            model(**tokenizer(texts[start : start + 64], padding=True, truncation=True, return_tensors="pt"))


def entailment() -> None:
    from transformers import pipeline

    from evaluation.faithfulness.check import NLI_MODEL
    from inference.checkpoints import find_checkpoint

    classify = pipeline("text-classification", str(find_checkpoint(NLI_MODEL).folder), dtype="float32")
    classify(
        [{"text": old, "text_pair": new} for old, new in zip(_lines("input.txt"), _lines("gold.txt"), strict=True)]
    )


def terrier_index() -> None:
    from tasks.task1.terrier import pt, start_java

    start_java()
    with Path("corpus.jsonl").open("rb") as lines:
        documents = ({"docno": str(r["id"]), "text": f"{r['title']} {r['abstract']}"} for r in map(json.loads, lines))
        index = pt.terrier.IterDictIndexer(str(Path("terrier").resolve())).index(documents)
    pt.terrier.Retriever(index, wmodel="BM25", num_results=10).search("digital assistant")


def mono_t5(model: str) -> None:
    import pandas as pd
    from pyterrier_t5 import MonoT5ReRanker

    from benchmarks.inputs import CANDIDATES

    queries, corpus = pd.read_json("queries.json"), pd.read_json("corpus.jsonl", lines=True)
    asked = queries.loc[corpus.index // CANDIDATES].reset_index()
    pairs = {"qid": asked["query_id"], "query": asked["query_text"], "docno": corpus["id"], "text": corpus["abstract"]}
    MonoT5ReRanker(model, model, verbose=False)(pd.DataFrame(pairs))


def plain_loop(track: str) -> None:
    """One pass of the paper's prompt over the first text. Its seconds a character are left in `rate.json`."""
    from benchmarks.plain_loop import PlainLoop
    from inference import Message, Request

    loop, text = PlainLoop(), _lines("input.txt")[0]
    if track == "task2":
        from tasks.task2.finding import PaperFinder
        from tasks.task2.settings import Settings as TermSettings

        request = PaperFinder(loop, TermSettings(recipe="paper")).requests([text])[0]
    elif track == "task3":
        from tasks.task3.paper import PaperRecipe
        from tasks.task3.settings import Settings

        request = PaperRecipe(loop, Settings("l", recipe="paper")).request("l", text)
    else:
        from aoa_translation.outcome import Item
        from aoa_translation.paper import VARIANTS
        from aoa_translation.prompting import Prompts
        from aoa_translation.reader import Reader

        request = VARIANTS["paper"].request(Item("", text), Reader(age=6), Prompts(), strict=True)
    assert request
    loop.generate([Request((Message("user", "Hi"),), max_new_tokens=1)])  # it pages the weights in
    start = time.perf_counter()
    loop.generate([request])
    Path("rate.json").write_text(json.dumps((time.perf_counter() - start) / len(text)))
