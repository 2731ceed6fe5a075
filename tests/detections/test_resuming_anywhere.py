"""An output that is interrupted at any chunks, with any half-written rest, ends as an unbroken one."""

from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.bulk import detect, summary_of
from support.tiny import SENTENCES

from modeling_topic_cfd import Detector
from modeling_topic_cfd.commands import detect as job
from modeling_topic_cfd.tables import documents

TEXTS = st.lists(st.sampled_from([*SENTENCES, "", "Tür! 軽い。"]), max_size=12).map(lambda texts: [*texts, "tulip"])


@pytest.fixture(scope="module")
def detector(checkpoint):
    return Detector(checkpoint, engine="torch")


def run(detector, source, output, chunk_size, stop_after=None):
    """Gives how many chunks it classified. Ctrl-C is pressed when there would be more than `stop_after`."""
    classified = []

    def detect_documents(chunk, *settings):
        if len(classified) == stop_after:
            raise KeyboardInterrupt
        classified.append(chunk)
        return Detector.detect_documents(detector, chunk, *settings)

    with (
        patch.object(job, "Detector", return_value=detector),
        patch.object(detector, "detect_documents", detect_documents),
        patch.object(documents, "CHUNK_SIZE", chunk_size),
    ):
        assert detect("model", f"{source} --output {output}") in (0, 130)
    return len(classified)


@pytest.mark.parametrize("ending", ["jsonl", "csv", "parquet"])
@settings(max_examples=15)
@given(texts=TEXTS, chunk_size=st.integers(1, 3), stops=st.lists(st.integers(0, 3), min_size=1), rest=st.binary())
def test_any_interruptions_give_the_same_files_and_repeat_no_chunk(
    detector, tmp_path_factory, ending, texts, chunk_size, stops, rest
):
    folder = tmp_path_factory.mktemp("resuming")
    source, unbroken, resumed = folder / "in.csv", folder / f"unbroken.{ending}", folder / f"resumed.{ending}"
    source.write_text("id,text\n" + "".join(f'{row},"{text}"\n' for row, text in enumerate(texts)), "utf-8")
    chunks, classified = run(detector, source, unbroken, chunk_size), 0
    for stop_after in [*stops, None]:
        classified += run(detector, source, resumed, chunk_size, stop_after)
        if resumed.exists():
            break
        with suppress(FileNotFoundError), (folder / f"{resumed.name}.partial" / "rows").open("ab") as rows:
            rows.write(rest)
    assert (resumed.read_bytes(), summary_of(resumed)) == (unbroken.read_bytes(), summary_of(unbroken))
    assert classified == chunks
