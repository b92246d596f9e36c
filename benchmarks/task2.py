"""Task 2: terms on ACTER, difficulty on CompLex, definitions on DETECH, and speed beside the plain loop.

python -m benchmarks.task2 --data DIR [terms] [unseen-field] [difficulty] [ranking] [definitions] [read]
"""

import tempfile
from pathlib import Path

import click
import pandas as pd

from benchmarks.timing import run_python, seconds
from evaluation import score
from inference import LanguageModel
from submissions import load_run, read_table
from submissions.definitions import supplied_definitions
from submissions.sidecars import read_manifest
from tasks import task2
from tasks.task2.reading import read_sentences

PLAIN_ITEMS = 4


def report_terms(name: str, found: pd.DataFrame, acter: Path) -> None:
    sentences = read_sentences(acter / "dev200_documents.json")
    scores = score([found], [acter / "dev200_terms.json"], input=sentences.frame).iloc[0]
    texts = dict(zip(sentences.ids, sentences.frame["source_snt"], strict=True))
    outside = sum(term not in texts[item] for item, term in zip(found["snt_id"], found["term"], strict=True))
    shares = found["difficulty"].value_counts(normalize=True).round(2).to_dict()
    measures = ", ".join(f"{measure} {scores[measure]:.3f}" for measure in ("f1", "precision", "recall"))
    click.echo(f"{name}: {measures}; {outside} of {len(found)} terms outside their sentence; levels {shares}")


def terms(data: Path) -> None:
    """Our side is the whole command with no cache. The plain loop is timed after loading, on typical sentences."""
    from benchmarks.plain_loop import PlainLoop

    source, model = data / "acter" / "dev200_documents.json", LanguageModel().describe()["model"]
    sentences, ours = read_sentences(source).frame, {}
    with tempfile.TemporaryDirectory() as folder:
        run = Path(folder, "run.json")
        for name, options in {"default": (), "no language model": ("--model-weight", 0)}.items():
            usage = run_python(
                "-m", "tasks.task2", "--input", source, "--max-terms", 0, "--no-cache", "--output", run, *options
            )
            ours[name] = usage.seconds / len(sentences)
            report_terms(name, load_run(run).frame, source.parent)
            click.echo(f"  {usage.seconds:.1f} s, {usage.peak_gb:.1f} GB, {read_manifest(run)['counts']}")
    by_length = sentences.sort_values("source_snt", key=lambda texts: texts.str.len())
    typical = by_length.iloc[len(by_length) // PLAIN_ITEMS // 2 :: len(by_length) // PLAIN_ITEMS]
    loop = PlainLoop(model)
    from tasks.task2.finding import PaperFinder

    requests = PaperFinder(loop, task2.Settings(recipe="paper")).requests(typical["source_snt"])
    plain = seconds(lambda: loop.generate(requests)) / len(typical)
    click.echo(f"plain loop: {plain:.1f} s a sentence")
    for name, own in ours.items():
        click.echo(f"{name}: {own:.3f} s a sentence, {plain / own:.0f} times as fast")


def unseen_field(data: Path) -> None:
    """Fitted on the bundled sentences alone, none of which is about medicine."""
    from tasks.task2.fit_terms import fit_terms

    with tempfile.TemporaryDirectory() as folder:
        settings = task2.Settings(max_terms=0, model_weight=0, term_weights=Path(folder, "weights.json"))
        fit_terms().save(settings.term_weights)
        found = task2.find_terms(data / "acter" / "dev200_documents.json", settings=settings)
    report_terms("never fitted on ACTER", found, data / "acter")


def difficulty(data: Path) -> None:
    from tasks.task2.fit_difficulty import fit_difficulty

    click.echo(f"Pearson {fit_difficulty(sorted((data / 'complex').glob('lcp_*_train.tsv'))).pearson:.3f}")


def glossary(data: Path) -> pd.DataFrame:
    rows = read_table(data / "definitions.json")
    return rows.assign(snt_id=rows.index, source_snt=rows["sentence"].fillna(""), negative=rows["wrong"])


def ranking(data: Path) -> None:
    from submissions import load_input

    supplied = glossary(data)[["snt_id", "term", "source_snt", "definition", "negative"]]
    gold = supplied_definitions(load_input(supplied, "2024-2.3")).frame
    ranked = task2.rank_definitions(gold.drop(columns="grade").sample(frac=1, random_state=0))
    scores = score([ranked], [gold]).iloc[0]
    click.echo(f"right definition first {scores['correct_first']:.3f}, NDCG {scores['ndcg']:.3f}")


def definitions(data: Path) -> None:
    from tasks.task2.abbreviations import Abbreviations
    from tasks.task2.explaining import Explainer, Use

    gold = glossary(data)[["snt_id", "term", "source_snt", "definition"]]
    uses = [Use(term, text, Abbreviations(text)) for term, text in zip(gold["term"], gold["source_snt"], strict=True)]
    glosses = Explainer(LanguageModel(), task2.Settings()).explain(uses, explanations=False)
    run = gold.assign(difficulty="d", definition=[gloss.definition for gloss in glosses])
    scores = score([run], [gold]).iloc[0]
    click.echo(", ".join(f"BLEU-{order} {scores[f'bleu_{order}']:.3f}" for order in range(1, 5)))
    click.echo(f"{(run['definition'] == '').sum()} of {len(run)} terms have no definition")


def read(data: Path) -> None:
    """Thirty terms drawn at random, with their definitions and explanations, to be judged by reading."""
    drawn = glossary(data).sample(30, random_state=1)
    rows = task2.explain_terms(drawn[["snt_id", "source_snt"]], terms=drawn[["snt_id", "term"]]).fillna("")
    for row in rows.itertuples():
        click.echo(f"{row.term}: {row.definition}\n    {row.explanation}")


PARTS = {
    part.__name__.replace("_", "-"): part for part in (terms, unseen_field, difficulty, ranking, definitions, read)
}


@click.command()
@click.option("--data", type=click.Path(exists=True, file_okay=False, path_type=Path), required=True)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(data: Path, parts: tuple[str, ...]) -> None:
    for part in parts or PARTS:
        PARTS[part](data / "task2")


if __name__ == "__main__":
    main()
