import io
import json
import shutil

import pytest
from support.processes import python_without
from support.tiny import REPOSITORY, SENTENCES, probabilities

from modeling_topic_cfd import Detector
from modeling_topic_cfd.cli.main import main


@pytest.fixture(autouse=True)
def reviews(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "reviews.csv").write_text(
        f"id;review\n1;{SENTENCES[0]}\n2;\n3;日本語のチューリップ tulip\n", encoding="utf-8"
    )


def detect(checkpoint, flags):
    try:
        return main(["detect", "--model", str(checkpoint), "--engine", "torch", *flags.split()])
    except SystemExit as stop:
        return stop.code


def test_a_file_becomes_json_lines_with_its_row_numbers(checkpoint, tmp_path, capsys):
    assert (
        detect(checkpoint, "reviews.csv --output found.jsonl --keep-columns none --class-prior 0.1 --threshold 0.2")
        == 0
    )
    detector = Detector(checkpoint, engine="torch", class_prior=0.1, threshold=0.2)
    found = [json.loads(line) for line in (tmp_path / "found.jsonl").read_text("utf-8").splitlines()]
    assert [row.pop("detected_language") for row in found] == ["en", "ja"]
    assert found == detector.detect([SENTENCES[0], "", "日本語のチューリップ tulip"])
    printed = capsys.readouterr()
    assert (printed.out, "no text" in printed.err) == ("", True)


def test_text_and_standard_input_go_to_standard_output(checkpoint, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("kettle\ntulip\n"))
    assert (detect(checkpoint, "--text kettle --text tulip"), detect(checkpoint, "-")) == (0, 0)
    assert [json.loads(line)["sentence"] for line in capsys.readouterr().out.splitlines()] == ["kettle", "tulip"] * 2


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("", "is required"),
        ("missing.csv", "missing.csv"),
        ("reviews.csv --text-column body", "body"),
        ("reviews.csv --threshold 50", "between 0 and 1"),
        ("reviews.csv --class-prior 0", "class prior"),
        ("reviews.csv --engine warp", "no engine 'warp'"),
        ("reviews.csv --device abacus", "abacus"),
        ("reviews.csv --model nowhere", "neither a folder"),
        ("reviews.csv --model .", "no readable config.json"),
        ("reviews.csv --output found.xls", "name a .csv or .jsonl"),
        ("reviews.csv --output .", "is a folder"),
        ("reviews.csv --output reviews.csv/found.csv", "can't be written"),
        ("reviews.csv --format csv", "is for standard output"),
        ("reviews.csv --keep-columns id,product", "no column 'product'"),
        ("--text <br>", "--text is empty"),
        ("found.jsonl", "is the input file"),
    ],
)
def test_a_mistake_gives_one_line_and_loses_nothing(checkpoint, tmp_path, capsys, flags, message):
    (tmp_path / "found.jsonl").write_text('{"row": 0, "sentence": "earlier"}\n')
    assert detect(checkpoint, f"--output found.jsonl {flags}") == 2
    assert message in capsys.readouterr().err.splitlines()[-1]
    assert (tmp_path / "found.jsonl").read_text() == '{"row": 0, "sentence": "earlier"}\n'
    assert sorted(file.name for file in tmp_path.iterdir()) == ["found.jsonl", "reviews.csv"]


def test_a_plain_encoder_and_broken_weights_are_explained(encoder, checkpoint, capsys):
    assert detect(encoder, "--text a") == 2
    assert "not a topic-cfd model" in capsys.readouterr().err
    broken = shutil.copytree(checkpoint, "broken")
    with open(f"{broken}/model.safetensors", "r+b") as weights:  # noqa: PTH123
        weights.truncate(5000)
    assert detect(broken, "--text a --engine auto") == 2
    assert "cannot be loaded" in capsys.readouterr().err


def test_an_export_runs_without_torch(checkpoint, trained, tokenizer, tmp_path, capsys):
    command = ["export", "--format", "onnx", "--model", str(checkpoint), "--output", "exported"]
    assert main(command) == 0
    code = "import runpy; sys.argv.pop(0); runpy.run_path(sys.argv[0])"
    example = REPOSITORY / "examples" / "onnx_without_torch.py"
    blocked = ["torch", "transformers", "modeling_topic_cfd"]
    result = json.loads(python_without(blocked, code, example, "exported", "kettle " * 900, SENTENCES[0]))
    assert result["score"] == pytest.approx(probabilities(trained, tokenizer)[0].max().item(), abs=1e-5)
    assert (result["label"], result["topic_words"] in trained.topic_words(5)) == ("counterfactual", True)
    assert str(REPOSITORY).encode() not in (tmp_path / "exported" / "model.onnx").read_bytes()
    assert main(command) == 2
    assert "not an empty folder" in capsys.readouterr().err


def test_help_and_a_converted_model_need_no_torch(checkpoint):
    Detector(checkpoint, engine="onnx")
    blocked = ["torch", "transformers", "pandas", "onnx_ir"]
    code = "from modeling_topic_cfd.cli.main import main; main(sys.argv[1:])"
    assert "ONNX" in python_without([*blocked, "onnxruntime"], code, "--help")
    line = python_without(blocked, code, "detect", "--model", checkpoint, "--engine", "int8", "--text", SENTENCES[0])
    assert json.loads(line)["label"] == "counterfactual"


def test_standard_input_is_not_overwritten_either(checkpoint, tmp_path, monkeypatch, capsys):
    with (tmp_path / "reviews.csv").open() as file:
        monkeypatch.setattr("sys.stdin", file)
        assert main(["detect", "-", "--model", str(checkpoint), "--output", "reviews.csv"]) == 2
    assert "is the input file" in capsys.readouterr().err
