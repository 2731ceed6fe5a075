import runpy

from support.tiny import REPOSITORY


def test_the_results_page_is_what_the_committed_runs_give(monkeypatch):
    monkeypatch.syspath_prepend(REPOSITORY / "benchmarks")
    script = runpy.run_path(str(REPOSITORY / "benchmarks/results_page.py"))
    assert script["page"]() == script["PAGE"].read_text("utf-8"), "Run python benchmarks/results_page.py"
