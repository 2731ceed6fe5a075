import json

import pytest

from modeling_topic_cfd.data.corpus import DataArguments, load_corpus
from modeling_topic_cfd.errors import InputError

TEXT = "If it fit it would do"
SEMEVAL = (
    "sentenceID,sentence,antecedent,consequent,antecedent_startid,antecedent_endid,consequent_startid,consequent_endid"
)


def read(path):
    return load_corpus(DataArguments(test_file=path), ["test"]).splits["test"].to_dict()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", f"text,Antecedent,Consequent\n{TEXT},If it fit,it would do\n{TEXT},If it fit,"),
        (
            "a.csv",
            f"text,antecedent_start,antecedent_end,consequent_start,consequent_end\n{TEXT},0,10,10.0,21\n{TEXT},0,9,,",
        ),
        ("a.csv", f"{SEMEVAL}\n1,{TEXT},If it fit,it would do,0,8,10,20\n2,{TEXT},If it fit,{{}},0,8,-1,-1"),
        (
            "a.jsonl",
            "\n".join(
                json.dumps(
                    {"text": TEXT, "antecedent": {"text": "If it fit", "start": 0, "end": 9}, "consequent": last}
                )
                for last in ({"start": 10, "end": 21}, None)
            ),
        ),
    ],
)
def test_every_way_of_writing_spans_gives_slice_offsets_and_no_class(write, name, content):
    rows = read(write(name, content))
    assert (rows["antecedent"], rows["consequent"], rows["label"]) == ([[0, 9]] * 2, [[10, 21], None], [-100] * 2)


def test_a_file_may_have_classes_and_some_spans(write):
    rows = read(write("a.csv", f"text,label,antecedent\n{TEXT},1,If it fit\nIt fits.,0,\nIf only,1,"))
    assert (rows["antecedent"], rows["label"]) == ([[0, 9], None, None], [1, 0, 1])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ("had it fit,,,", "occurs 0 times"),
        ("it,,,", "Add antecedent_start"),
        (",,,do", "needs an antecedent"),
        (",3,,", "two whole numbers"),
        (",3,99,", "no part of the 21 characters"),
        ("If it fit,0,8,", "exclude the end"),
    ],
)
def test_a_wrong_span_is_reported_with_its_line(write, cells, message):
    with pytest.raises(InputError, match=f"line 2.*{message}"):
        read(write("a.csv", f"text,antecedent,antecedent_start,antecedent_end,consequent\n{TEXT},{cells}"))


def test_spans_alone_cannot_be_trained_on(write):
    with pytest.raises(InputError, match="spans but no classes"):
        load_corpus(DataArguments(train_file=write("a.csv", f"text,antecedent\n{TEXT},If it fit")), ["train"])
