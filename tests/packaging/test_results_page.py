import pytest

from benchmarks.results_page import PAGES, page


@pytest.mark.parametrize("template", PAGES)
def test_the_results_page_is_what_the_result_files_give(template):
    assert page(template) == PAGES[template].read_text("utf-8"), "Run python -m benchmarks.results_page"
