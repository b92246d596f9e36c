"""What `python -m benchmarks` times: each feature's input, command, Python call and peer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import inputs


@dataclass(frozen=True)
class Peer:
    name: str
    arguments: tuple[str, ...]
    """Python's."""
    slow: bool = False
    """It runs on the small input only, unless --full is given."""


@dataclass(frozen=True)
class Plain:
    """The plain loop: timed on one sentence, and scaled to this many passes over the input's characters."""

    track: str
    passes: int = 1


@dataclass(frozen=True)
class Feature:
    name: str
    write_input: Callable[[Path, int], None]
    size: int
    """The small one."""
    unit: str
    command: str | None
    """What follows `python -m`."""
    call: str
    """Python source. `read` is pandas' `read_json`."""
    peer: Peer | Plain
    models: bool = False
    """It uses the cache. Its Python call runs on the small input only, unless --full is given."""


def _function(name: str, call: str, slow: bool = False) -> Peer:
    return Peer(name, ("-c", f"from benchmarks import peers; peers.{call}"), slow)


def _module(name: str, command: str, slow: bool = False) -> Peer:
    return Peer(name, ("-m", *command.split()), slow)


def _scoring(name: str, write_input: Callable[[Path, int], None], size: int, unit: str, peer: Peer) -> Feature:
    command = "evaluation score run0.json --input input.json --gold gold.json"
    call = "import evaluation; evaluation.score(read('run0.json'), read('gold.json'), read('input.json'))"
    return Feature(name, write_input, size, unit, command, call, peer)


def _task3(name: str, write_input: Callable[[Path, int], None], size: int, unit: str, path: str) -> Feature:
    call = f"from tasks import task3; task3.simplify(read('input.json'), '{path}')"
    command = f"tasks.task3 --input input.json --path {path}"
    return Feature(name, write_input, size, unit, command, call, Plain("task3", 4), models=True)


_BLEU = _module("sacrebleu, BLEU alone", "sacrebleu gold.txt -i run0.txt")
_BOOTSTRAP = _module("sacrebleu, paired bootstrap", "sacrebleu gold.txt -i run0.txt run1.txt run2.txt --paired-bs")
_RUNS = "run0.json run1.json run2.json --input input.json --gold gold.json"
_FRAMES = "[read(f'run{n}.json') for n in range(3)], read('gold.json'), read('input.json')"
_SEARCH = "tasks.task1 --corpus corpus.jsonl --queries queries.json"
_SEARCH_CALL = "from tasks import task1; task1.search('corpus.jsonl', read('queries.json'), {})"
_SMALL_EMBEDDER, _T5 = "sentence-transformers/all-MiniLM-L6-v2", "google-t5/t5-small"
_RANK = "tasks.task2 --input input.json --subtask 2.3"

# fmt: off
GROUPS = {
    "harness": (
        Feature(
            "validate", inputs.many_sentences, 7_000, "rows", "submissions validate run0.json",
            "import submissions; assert submissions.validate(read('run0.json')).valid",
            _function("jsonschema", "validate()"),
        ),
        Feature(
            "pack", inputs.many_sentences, 7_000, "rows", "submissions pack run0.json",
            "import submissions; submissions.pack(read('run0.json'), folder='.')",
            _function("jsonschema and zipfile", "pack()"),
        ),
        _scoring("score-sentences", inputs.sentences, 700, "sentences", _BLEU),
        _scoring("score-abstracts", inputs.abstracts, 80, "abstracts", _BLEU),
        _scoring("score-aoa", inputs.translations, 35, "sentences", _BLEU),
        _scoring("score-terms", inputs.term_run, 700, "sentences", _function("pandas, F1 alone", "term_f1()")),
        Feature(
            "score-retrieval", inputs.retrieval_run, 100, "queries", "evaluation score run0.trec --gold qrels.txt",
            "import evaluation; evaluation.score('run0.trec', 'qrels.txt')",
            _module("ir_measures", "ir_measures qrels.txt run0.trec RR P@10 P@20 nDCG@10 nDCG@20 Bpref AP"),
        ),
        Feature(
            "significance", inputs.sentences, 300, "sentences, 3 runs", f"evaluation score {_RUNS} --baseline best",
            f"import evaluation; evaluation.score({_FRAMES}, baseline='best')", _BOOTSTRAP,
        ),
        Feature(
            "report", inputs.sentences, 300, "sentences, 3 runs", f"evaluation report {_RUNS}",
            f"import evaluation; evaluation.write_report('report.html', {_FRAMES})", _BOOTSTRAP,
        ),
        Feature(
            "bertscore", inputs.sentences, 10, "sentences",
            "evaluation score run0.json --input input.json --gold gold.json --bertscore",
            "import evaluation; evaluation.score(read('run0.json'), 'gold.json', 'input.json', bertscore=True)",
            _function("transformers", "embed_tokens()", slow=True),
        ),
    ),
    "task1": (
        Feature(
            "index", inputs.corpus, 3_000, "abstracts",
            f"{_SEARCH} --embedder {_SMALL_EMBEDDER} --rerank-depth 0 --depth 10",
            _SEARCH_CALL.format(f"embedder='{_SMALL_EMBEDDER}', rerank_depth=0, depth=10"),
            _function("Terrier", "terrier_index()"), models=True,
        ),
        Feature(
            "search", inputs.collection, 1, "queries", _SEARCH, _SEARCH_CALL.format(""),
            _module("the same models on torch", f"{_SEARCH} --engine torch", slow=True), models=True,
        ),
        Feature(
            "rerank-t5", inputs.collection, 1, "queries", f"{_SEARCH} --recipe paper --rerank first.trec --model {_T5}",
            _SEARCH_CALL.format(f"recipe='paper', rerank='first.trec', model='{_T5}'"),
            _function("pyterrier-t5", f"mono_t5('{_T5}')", slow=True), models=True,
        ),
    ),
    "task2": (
        Feature(
            "find-terms", inputs.sentences, 3, "sentences", "tasks.task2 --input input.json",
            "from tasks import task2; task2.find_terms(read('input.json'))", Plain("task2"), models=True,
        ),
        Feature(
            "explain-terms", inputs.sentences, 1, "sentences", "tasks.task2 --input input.json --subtask 2.2",
            "from tasks import task2; task2.explain_terms(read('input.json'))", Plain("task2"), models=True,
        ),
        Feature(
            "rank-definitions", inputs.definitions, 1, "terms", _RANK,
            "from tasks import task2; task2.rank_definitions(read('input.json'))",
            _module("the same models on torch", f"{_RANK} --engine torch", slow=True), models=True,
        ),
    ),
    "task3": (
        _task3("slsl", inputs.sentences, 2, "sentences", "slsl"),
        _task3("abstracts", inputs.short_abstracts, 1, "abstracts", "auto"),
        Feature(
            "detect", inputs.generated_sentences, 10, "sentences", "tasks.task3 detect --input input.json",
            "from tasks import task3; task3.detect(read('input.json'))",
            _function("transformers' pipeline", "entailment()", slow=True), models=True,
        ),
        Feature(
            "scripted-engine", inputs.many_sentences, 15_208, "sentences", None,
            "from benchmarks import scripted; scripted.simplify('input.json')",
            Peer("pandas, reading alone", ("-c", "import pandas; pandas.read_json('input.json')")),
        ),
    ),
    "aoa": (
        Feature(
            "aoa-default", inputs.translations, 2, "sentences", "aoa_translation simplify --input input.json",
            "from aoa_translation.pipeline import Simplifier; Simplifier().simplify(read('input.json'))",
            Plain("aoa"), models=True,
        ),
    ),
}
# fmt: on
FEATURES = {feature.name: feature for features in GROUPS.values() for feature in features}
