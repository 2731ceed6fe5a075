from benchmarks.results_page import PAGE, page


def test_the_results_page_is_what_the_result_files_give():
    assert page() == PAGE.read_text("utf-8"), "Run python -m benchmarks.results_page"
