"""A saved tokenizer's settings, in the form that Transformers 4.57 and 5 both read."""

import json
from collections.abc import Sequence
from pathlib import Path


def make_portable(folder: Path, input_names: Sequence[str]) -> None:
    file = folder / "tokenizer_config.json"
    settings = json.loads(file.read_text("utf-8"))
    if settings.get("tokenizer_class") == "TokenizersBackend":
        settings["tokenizer_class"] = "PreTrainedTokenizerFast"
    if isinstance(settings.get("extra_special_tokens"), list):
        settings["additional_special_tokens"] = settings.pop("extra_special_tokens")
    # The versions differ in whether a tokenizer gives token types by default.
    settings["model_input_names"] = list(input_names)
    file.write_text(json.dumps(settings, indent=2, sort_keys=True, ensure_ascii=False) + "\n", encoding="utf-8")
