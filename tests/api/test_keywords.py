"""The functions' keywords and the commands' flags, which are made from the same options."""

import inspect
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from attrs import field, frozen
from support.outputs import reviews
from support.processes import run
from support.tiny import SENTENCES

import modeling_topic_cfd as cfd
from modeling_topic_cfd.cli import printing
from modeling_topic_cfd.keywords import takes
from modeling_topic_cfd.options import AnalyzeOptions
from modeling_topic_cfd.tables import documents

TEXTS = pd.DataFrame({"review": SENTENCES, "size, cm": range(4), "shop": "A"})


@pytest.fixture
def opened(monkeypatch):
    """The settings of every Detector that is made."""
    settings, original = [], cfd.Detector.__init__

    def counting(self, model, **options):
        settings.append(options)
        original(self, model, **options)

    monkeypatch.setattr(cfd.Detector, "__init__", counting)
    return settings


def test_one_new_field_is_a_flag_and_a_documented_keyword(command, monkeypatch):
    @frozen(slots=False, kw_only=True)
    class Extended(AnalyzeOptions):
        """Analyze more."""

        least_votes: int = field(default=2, metadata={"help": "Unlike --max-rows.", "metavar": "N"})

    def analyze(options: Extended):
        """The votes."""
        print(options.least_votes + 1)

    monkeypatch.setattr(printing, "COMMANDS", [analyze])
    assert [command("analyze", "a.csv", *flags).out for flags in ([], ["--least-votes", 5])] == ["3\n", "6\n"]
    function = takes(Extended)(analyze)
    assert str(inspect.signature(function).parameters["least_votes"]) == "least_votes: int = 2"
    assert "    least_votes: Unlike `max_rows`.\n" in function.__doc__


@pytest.mark.parametrize("name", ["analyze", "detect", "rates", "report", "sample", "wishes"])
def test_every_keyword_is_spelt_out_and_typed(name):
    for parameter in inspect.signature(getattr(cfd, name)).parameters.values():
        assert parameter.kind != parameter.VAR_KEYWORD and parameter.annotation is not parameter.empty, parameter


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda found: cfd.wishes(found, save_group="a.yaml"), "no option `save_group`. It takes: save_groups."),
        (lambda found: cfd.wishes(found, top=3), "no option `top`"),
        (lambda found: cfd.sample(found, size="many"), "`size` is 'many': it should be a valid integer"),
        (lambda found: cfd.sample(found, output=5), "`output` is 5: expected str"),
        (lambda found: cfd.report(found, max_rows=-1), "`max_rows` must be 0 or more, not -1."),
        (lambda found: cfd.report(found, rating="id", wishes=False), "Leave them out, or `wishes=False`."),
        (lambda found: cfd.rates(found, by="it --by"), "no column 'it --by' from the input. Set `by` to one of"),
        (lambda found: cfd.detect(TEXTS, text_column="body"), "Set `text_column` to one of"),
    ],
)
def test_a_mistake_is_named_by_its_keyword(call, message):
    with pytest.raises(cfd.InputError) as error:
        call(pd.DataFrame(reviews(20)))
    assert message in str(error.value)


def test_a_detector_names_the_option_as_its_caller_spells_it(checkpoint, refusal):
    with pytest.raises(cfd.InputError, match="leave out `screen`"):
        cfd.Detector(checkpoint, screen=True)
    assert "leave out --screen" in refusal("detect", "--text", "tulip", "--model", checkpoint, "--screen")


def test_numbers_may_come_from_numpy(checkpoint):
    found = cfd.detect(pd.DataFrame({7: SENTENCES}), text_column=np.int64(7), model=checkpoint, engine="torch")
    assert list(found["sentence"]) == SENTENCES
    assert len(cfd.sample(pd.DataFrame(reviews(20)), size=np.int64(12), seed=np.uint8(1))) == 12


def test_a_frame_needs_no_temporary_file_and_its_columns_may_have_commas(checkpoint, monkeypatch, tmp_path):
    detector = cfd.Detector(checkpoint, engine="torch")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    found = cfd.detect(TEXTS, model=detector, keep_columns=["size, cm", "shop"])
    assert list(found.columns[-3:]) == ["size, cm", "shop", "detected_language"]


def test_a_resumed_call_also_returns_what_the_first_one_wrote(checkpoint, monkeypatch, tmp_path):
    monkeypatch.setattr(documents, "CHUNK_SIZE", 2)
    asked, original = {"model": cfd.Detector(checkpoint, engine="torch")}, cfd.Detector.detect_documents

    def interrupted(self, passages, split):
        if passages[0].row:
            raise KeyboardInterrupt
        return original(self, passages, split)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cfd.Detector, "detect_documents", interrupted)
        cfd.detect(TEXTS, output=tmp_path / "found.csv", **asked)
    pd.testing.assert_frame_equal(cfd.detect(TEXTS, output=tmp_path / "found.csv", **asked), cfd.detect(TEXTS, **asked))


def test_a_model_stays_open_until_its_settings_or_its_files_change(checkpoint, opened, tmp_path):
    model = shutil.copytree(checkpoint, tmp_path / "model")

    def times_opened(**options):
        cfd.detect(TEXTS, model=model, engine="torch", **options)
        return len(opened)

    assert [times_opened(), times_opened(), times_opened(threshold=0.2), times_opened(threshold=0.2)] == [1, 1, 2, 2]
    (model / "config.json").write_bytes((model / "config.json").read_bytes() + b"\n")
    assert [times_opened(threshold=0.2), times_opened(threshold=0.2, keep_open=False)] == [3, 4]
    with ThreadPoolExecutor() as pool:
        assert pool.submit(times_opened, threshold=0.2).result() == 5  # a thread has its own


def test_help_loads_no_heavy_library():
    code = """if True:
        import atexit, sys
        from modeling_topic_cfd.cli.main import main
        atexit.register(lambda: print(sorted({"numpy", "pandas", "pyarrow", "pydantic", "torch"} & set(sys.modules))))
        main(["analyze", "--help"])"""
    assert run([sys.executable, "-c", code]).stdout.endswith("\n[]\n")
