"""`python -m tasks.task1`"""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from inference import LanguageModel
from submissions import InputError, RunWriter, load_input
from submissions.atomic import atomic_write, prepare_output
from submissions.command import Command
from submissions.sidecars import manifest_path, trace_path
from tasks.options import FILE, FOLDER, or_sample, output_options, system_options
from tasks.task1.settings import DEPTHS, EMBEDDER, READABILITY_WEIGHT, RERANK_DEPTH, SAMPLE, Settings


@click.command(cls=Command)
@click.option("--corpus", type=FILE, help="Abstracts: JSON Lines, a JSON array, CSV or TSV, gzipped or not.")
@click.option("--queries", "--input", type=FILE, help="Queries, with query_id and query_text.")
@click.option("--rerank", type=click.Path(path_type=Path), help="Start from this run or these Elasticsearch replies.")
@output_options
@click.option("--trec", type=FILE, help="Write a TREC run here too.")
@system_options
@click.option("--index", type=FOLDER, help="Where indexes are kept. [default: the cache folder]")
@click.option("--depth", type=int, help=f"Candidates a query. [default: {DEPTHS['default']}; paper: {DEPTHS['paper']}]")
@click.option(
    "--rerank-depth", type=int, help=f"Of those, how many --model reads. [default: {RERANK_DEPTH}; paper: all]"
)
@click.option("--keep", type=click.IntRange(1, 100), default=100, show_default=True, help="Results a query.")
@click.option("--token-budget", type=int, help="End a query's list before its passages pass this many words.")
@click.option("--readability-weight", default=READABILITY_WEIGHT, show_default=True, help="Its share of comb_score.")
@click.option("--embedder", help=f"A mean-pooled embedding model. [default: {EMBEDDER}]")
@click.option("--articles", type=FOLDER, help="Expand queries from the topics' articles here, such as topicG01.md.")
@click.option("--expansion-model", help="A chat model that turns the article into search terms.")
@click.option("--expansion-prompt", type=FILE, help="Its prompt, with the fields {query} and {article}.")
@click.option("--endpoint", metavar="URL", help="An OpenAI-compatible server for the expansion model.")
@click.option("--engine", type=click.Choice(["openvino", "torch"]), help="[default: the fastest for this machine]")
@click.option("--full-precision", is_flag=True, help="Score in 32-bit floats, on torch.")
def main(
    corpus: Path | None,
    queries: Path | None,
    output: Path | None,
    run_id: str | None,
    trec: Path | None,
    limit: int | None,
    seed: int,
    **options: Any,
) -> None:
    """Find the abstracts that answer each query, pick a passage from each, and write a CLEF run."""
    if not (corpus or queries or options["rerank"]):
        corpus, queries = or_sample(corpus, SAMPLE / "corpus.jsonl"), SAMPLE / "queries.json"
    if not queries or not (corpus or options["rerank"]):
        raise click.UsageError("give --queries with --corpus or --rerank, or none of them for the sample")
    settings = _settings(**options)
    run_id = run_id or settings.default_run_id
    output = output or Path(f"{run_id}.json")
    run_files = [output, manifest_path(output), trace_path(output)]
    if trec and trec.resolve() in map(Path.resolve, run_files):
        raise click.UsageError("--trec needs a file of its own")
    replies = options["rerank"].glob("*") if options["rerank"] else ()
    inputs = [corpus, queries, settings.rerank, settings.expansion_prompt, *replies]
    if trec:
        prepare_output(trec, inputs)
    data = load_input(queries, "2024-1").head(limit)
    with RunWriter(output, data.format, run_id, input=data, keep=inputs) as writer:
        from tasks.task1.run import make_run, trec_lines

        run = make_run(corpus, data, settings)
        resolved = replace(settings, depth=settings.candidates, rerank_depth=settings.reranked)
        recorded = {name: value for name, value in vars(resolved).items() if name != "expansion_model"}
        writer.manifest |= {"task": "task1", "settings": {**recorded, "limit": limit, "seed": seed}, **run.facts}
        writer.write(run.rows, run.trace)
    if trec:
        atomic_write(trec, trec_lines(run.rows, run_id))
    click.echo(f"Wrote {len(run.rows):,} passages for {run.rows['query_id'].nunique():,} queries.", err=True)
    click.echo(output)


def _settings(expansion_model: str | None, endpoint: str | None, no_cache: bool, **options: Any) -> Settings:
    model = None
    if expansion_model or endpoint:
        engine = None if endpoint else options["engine"]
        model = LanguageModel(expansion_model, engine=engine, endpoint=endpoint, cache=not no_cache)
    try:
        return Settings(expansion_model=model, cache=not no_cache, **options)
    except InputError as error:
        raise click.UsageError(str(error)) from error


if __name__ == "__main__":
    main()
