import html
import json
import os
import re
import shutil
import subprocess

import pytest

from evaluation import write_report
from evaluation.report.edits import mark_edits
from evaluation.report.plots import Axis
from submissions import write_run

MARKUP = "<script>document.title='ran'</script> =cmd() 5% a_b | <img src=x>"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")

# The report allows no script but its own, so the checks run in a page around it.
PROBE = """<iframe src="report.html" width="1300" height="900"></iframe><pre id="result"></pre><script>
onload = () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const order = () => all(".runs .name span").map((name) => name.textContent);
  const result = { first: order() };
  page.querySelector("[data-metric=exact_copies] button").click();
  result.down = order();
  page.querySelector("[data-metric=exact_copies] button").click();
  result.up = order();
  result.before = page.body.innerText;
  all("nav button").filter((button) => button.textContent == "Flagged").forEach((button) => button.click());
  result.after = page.body.innerText;
  result.title = page.title;
  result.foreign = all("img, body script").length - 1;
  result.plots = all("svg").filter((plot) => plot.getBoundingClientRect().height > 30).length;
  result.overflows = page.documentElement.scrollWidth > frames[0].innerWidth;
  document.getElementById("result").textContent = JSON.stringify(result);
};
</script>"""


@pytest.fixture
def report(tmp_path, make_run, command, files):
    best = make_run(MARKUP, 24)
    best.loc[0, "simplified_snt"] = MARKUP
    attempts = [
        {"text": "Rabbits <b>hop</b>.", "problems": ["not in the source: rabbits"]},
        {"text": MARKUP, "problems": []},
    ]
    trace = [
        {"id": "sleep_1", "steps": [{"stage": "lexical", "text": MARKUP, "attempts": attempts, "hard_words": ["<i>"]}]}
    ]
    write_run(tmp_path / "runs/a.json", best, "2024-3.1", MARKUP, trace=trace, manifest={"prompt": MARKUP})
    write_run(tmp_path / "runs/b.json", make_run("copy", 0), "2024-3.1", "copy")
    write_run(tmp_path / "runs/c.json", make_run("half", 12), "2024-3.1", "half")
    assert command("report", tmp_path / "runs", *files, "--output", tmp_path / "report.html").exit_code == 0
    return tmp_path / "report.html"


def test_the_page_stands_alone_and_escapes_text(report):
    page = report.read_text()
    assert not re.search(r"https?:|<link|<img|<b>hop|@import|url\(", page)
    assert page.count("<script>") == 1
    assert re.search(r"<del>We recruited \w+ adolescents", page) and "not in the source (1)" in page
    assert "Significantly worse: half, copy." in page


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_the_page_works_in_a_browser(report, tmp_path):
    (tmp_path / "probe.html").write_text(PROBE)
    flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"]
    flags += ["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"]
    flags += ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    call = [CHROMIUM, *flags, f"--user-data-dir={tmp_path / 'profile'}", (tmp_path / "probe.html").as_uri()]
    dom = subprocess.run(call, capture_output=True, text=True, check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search('<pre id="result">(.*?)</pre>', dom, re.DOTALL)[1]))

    assert seen["first"] == seen["up"] == seen["down"][::-1] == [MARKUP, "half", "copy"]
    assert (seen["title"], seen["foreign"], seen["plots"], seen["overflows"]) == (
        "Task 3.1, simplified sentences",
        0,
        6,
        False,
    )
    assert "Rabbits <b>hop</b>. Rejected: not in the source: rabbits" in seen["after"]
    assert "Rabbits" not in seen["before"]


def test_an_invented_number_is_flagged_without_a_model(tmp_path, make_run, source, gold):
    run = make_run("a", 0)
    run.loc[0, "simplified_snt"] = run.simplified_snt[0].replace("240", "975")
    write_report(tmp_path / "report.html", run, gold, source, samples=10)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "1 flagged" in page and re.search('class="flag">number.*975', page)


def test_edits_are_marked_word_by_word():
    before, after = "It cut mortality by 12.5%, we found.", "It cut deaths by 12%."
    deleted, inserted = mark_edits(before, after)
    assert [span.text for span in deleted if span.changed] == ["mortality", "12.5", ", we found"]
    assert [span.text for span in inserted if span.changed] == ["deaths", "12"]
    assert ["".join(span.text for span in spans) for spans in (deleted, inserted)] == [before, after]


@pytest.mark.parametrize("values", [[0, 0], [100, 100], [0.31, 0.47], [-3, 92.5], [1, 1 + 1e-12]])
def test_an_axis_holds_its_values(values):
    axis = Axis(values)
    assert 2 <= len(axis.ticks) <= 7
    assert all(0 <= axis.place(value) <= 1 for value in values)
