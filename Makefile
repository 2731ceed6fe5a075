PYTHON ?= python3
BIN := .venv/bin
DENO := DENO_NO_UPDATE_CHECK=1 $(BIN)/deno --quiet
SCRIPT := modeling_topic_cfd/reports/templates/script

.PHONY: install test test-versions lint docs demo demo-training

install: .venv/installed

.venv/installed: setup.cfg constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[lora,onnx,docs,dev]" --editable ready-large
	touch $@

test: install
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

test-versions: install
	$(BIN)/python tests/versions/check.py

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy
	$(DENO) lint $(SCRIPT)
	$(DENO) fmt --check $(SCRIPT)
	$(DENO) check $(SCRIPT)

docs: install
	$(BIN)/mkdocs build --strict

demo: install
	$(BIN)/topic-cfd detect --format table --text "It arrived on Tuesday. If the strap were longer, I would keep it." \
		--text "Hätte ich das gewusst, hätte ich es nicht gekauft." --text "もう少し軽ければ、毎日使ったのに。"
	$(BIN)/topic-cfd analyze examples/data/reviews.csv --output out-demo

demo-training: install
	$(BIN)/python examples/train_in_python.py
