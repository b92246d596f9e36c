"""One HTML file, with nothing to fetch, that compares runs."""

import base64
import hashlib
import json
import math
from pathlib import Path
from typing import Any

import jinja2

from evaluation import render
from evaluation.leaderboard import BEST, Group, Leaderboard, Sources, evaluate
from evaluation.report.edits import clip, mark_edits
from evaluation.report.examples import item_columns, run_details
from evaluation.report.plots import TradeOff, head_to_head, interval_plot
from evaluation.settings import Settings
from evaluation.significance import CONFIDENCE, SIGNIFICANT
from submissions import Dataset
from submissions.atomic import atomic_write
from submissions.tables import Source

_TEMPLATES = Path(__file__).with_name("templates")


def save_report(
    output: str | Path,
    runs: Sources,
    gold: "Sources | None",
    input: "Source | Dataset | None",
    title: str | None,
    examples: int,
    baseline: str | Path | None = None,
    **settings: Any,
) -> Leaderboard:
    settings["intervals"] = True
    board = evaluate(runs, gold, input, Settings(baseline=baseline or BEST, **settings))
    atomic_write(board.output_path(output), _render(board, title, examples))
    return board


def _render(board: Leaderboard, title: str | None, examples: int) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "clip": clip,
        "number": render.number,
        "p_value": render.p_value,
        "pretty": lambda value: json.dumps(value, indent=2, ensure_ascii=False),
        "tick": "{:g}".format,
        "thousands": "{:,}".format,
    }
    environment.globals |= {"mark_edits": mark_edits, "is_significant": render.is_significant}
    script = (_TEMPLATES / "report.js").read_text("utf-8")
    track = board.track
    return environment.get_template("report.html").render(
        title=title or track.runs[0].format.title,
        board=board,
        settings=track.settings,
        files={"Input": [track.input] if track.input else [], "Gold": track.golds},
        sections=[_section(board, group, examples) for group in board.groups],
        confidence=f"{CONFIDENCE:.0%}",
        significant=SIGNIFICANT,
        style=(_TEMPLATES / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _section(board: Leaderboard, group: Group, examples: int) -> dict[str, Any]:
    by_name = {column.name: column for column in board.columns}
    telling = [by_name[name] for name in board.track.plotted if name in by_name]
    runs = [row for row in group.rows if row.run is not None]
    best = {}
    for column in board.columns:
        values = [row.scores[column.name] for row in runs if not math.isnan(row.scores[column.name])]
        if column.better and len(set(values)) > 1:
            best[column.name] = max(values) if column.better == "higher" else min(values)
    return {
        "group": group,
        "runs": runs,
        "best": best,
        "verdict": verdict(board, group),
        "intervals": [interval_plot(group, column) for column in list(dict.fromkeys([board.ranked_by, *telling]))[:4]],
        "trade_off": TradeOff(group, *telling[:2]) if len(telling) > 1 else None,
        "item_column": item_columns(board)[0],
        "outcomes": head_to_head(group, item_columns(board)[0]),
        "details": [run_details(board, group, row, examples) for row in runs],
    }


def verdict(board: Leaderboard, group: Group) -> list[str]:
    """Which run is first, and whether the tests bear that out, in words."""
    column, runs = board.ranked_by, [row for row in group.rows if row.run is not None]
    first, name = runs[0], column.name
    low, high = (render.number(end, column) for end in first.intervals[name])
    place = "scores" if len(runs) == 1 else "shares first place, with" if runs[1].rank == 1 else "is first, with"
    score = f"{column.title} {render.number(first.scores[name], column)}"
    sentences = [f"{first.run_id} {place} {score} ({CONFIDENCE:.0%} interval {low} to {high})."]
    if (baseline := group.baseline) is None or column.better is None:
        return sentences
    outcomes: dict[str, list[str]] = {
        "Significantly better": [],
        "Significantly worse": [],
        "Not clearly different": [],
    }
    for row in runs:
        if row.p_values:
            ahead = (row.scores[name] > baseline.scores[name]) == (column.better == "higher")
            kind = "Significantly better" if ahead else "Significantly worse"
            outcomes[kind if render.is_significant(row, column) else "Not clearly different"].append(row.run_id)
    for kind, names in outcomes.items():
        if names:
            listed = ", ".join(names) if len(names) <= 4 else f"{len(names)} runs"
            against = "" if baseline is first else f" {'from' if kind.startswith('Not') else 'than'} {baseline.run_id}"
            sentences.append(f"{kind}{against}: {listed}.")
    return sentences
