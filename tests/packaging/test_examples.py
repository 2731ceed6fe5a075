import runpy

from support.tiny import REPOSITORY

from modeling_topic_cfd.cli.train import main


def test_the_python_examples_run(encoder, tmp_path, monkeypatch, capsys):
    for script in ("train_in_python.py", "use_checkpoint.py"):
        monkeypatch.setattr("sys.argv", [script, str(tmp_path), str(encoder)])
        runpy.run_path(str(REPOSITORY / "examples" / script))
    printed = capsys.readouterr().out
    assert "I wish it had come with a charger." in printed
    assert "leading topic:" in printed


def test_the_sample_configuration_runs(encoder, tmp_path, monkeypatch):
    monkeypatch.chdir(REPOSITORY)
    flags = ["--model_name_or_path", str(encoder), "--output_dir", str(tmp_path), "--max_steps", "2"]
    assert main(["examples/configs/samples.yaml", *flags]) == 0
    assert len((tmp_path / "predictions.jsonl").read_text().splitlines()) == 80
