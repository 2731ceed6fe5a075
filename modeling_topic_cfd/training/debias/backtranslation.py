"""`backtranslate`: more sentences of the rarest class, from round-trip translation (O'Neill et al. 2021)."""

import json
import logging
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import datasets
import torch
import xxhash
from tqdm import tqdm
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from ...data.labels import NO_LABEL
from ...errors import InputError, first_line
from ...files import write_atomically
from ...hub import cache_home
from ...inference.fingerprint import fingerprint
from ..arguments import CausalTrainingArguments

logger = logging.getLogger(__name__)

_BATCH_SIZE = 32
_MOST_TOKENS = 256
# OPUS-MT has no opus-mt-en-ja, and its models for "jap" were trained on Bible text.
_DEFAULT_MODELS = {("en", "ja"): "Helsinki-NLP/opus-tatoeba-en-ja"}
_BIBLE_MODELS = ("Helsinki-NLP/opus-mt-en-jap", "Helsinki-NLP/opus-mt-jap-en")
# For models that are told in words what to do.
_LANGUAGE_NAMES = {"en": "English", "de": "German", "ja": "Japanese", "fr": "French", "es": "Spanish", "ro": "Romanian"}


def with_round_trips(dataset: datasets.Dataset, args: CausalTrainingArguments) -> datasets.Dataset:
    """A translation that comes back empty or unchanged is not added. The new rows have no spans."""
    label = "label" if "label" in dataset.column_names else "labels"
    counts = Counter(value for value in dataset[label] if value != NO_LABEL)
    rare = min(counts, key=lambda value: (counts[value], -value))
    rows = [row for row in dataset if row[label] == rare]
    text_columns = [name for name in ("text", "text_pair") if name in dataset.column_names]
    texts = list(dict.fromkeys(row[name] for row in rows for name in text_columns))
    translate = partial(translated, device=args.device, dtype="bfloat16" if args.bf16 else "auto")
    with args.main_process_first(desc="back-translation"):
        there = translate(texts, args.source_language, args.pivot_language, args.translation_model)
        model = args.back_translation_model or args.translation_model
        back = dict(zip(texts, translate(there, args.pivot_language, args.source_language, model), strict=True))
    no_spans = dict.fromkeys({"antecedent", "consequent"} & set(dataset.column_names))
    added = [
        row | no_spans | {name: back[row[name]] for name in text_columns}
        for row in rows
        if all(back[row[name]] for name in text_columns) and any(back[row[name]] != row[name] for name in text_columns)
    ]
    logger.info(f"Back-translation added {len(added):,} sentences to the {len(rows):,} of the rarest class.")
    return datasets.Dataset.from_list([*dataset, *added], features=dataset.features)


def translated(
    texts: Sequence[str], source: str, target: str, model: str | None, device: Any, dtype: str = "auto"
) -> list[str]:
    """Each sentence is cached as it is done, so no run translates it again. The default model is OPUS-MT."""
    name = model or _DEFAULT_MODELS.get((source, target), f"Helsinki-NLP/opus-mt-{source}-{target}")
    if name in _BIBLE_MODELS:
        logger.warning(f"{name} was trained on Bible text, and garbles any other. Use the default model for ja.")
    identity = fingerprint(Path(name)) + str(Path(name).resolve()) if Path(name).is_dir() else name
    identity += "" if dtype == "auto" else f" in {dtype}"
    folder = cache_home("translations")
    folder.mkdir(parents=True, exist_ok=True)
    load = cache(lambda: _Translator(name, source, target, device, dtype))
    files = {
        text: folder / f"{xxhash.xxh3_128_hexdigest(json.dumps([identity, source, target, text]).encode())}.json"
        for text in texts
    }
    missing = sorted((text for text, file in files.items() if not _is_intact(file)), key=lambda text: (len(text), text))
    for start in tqdm(range(0, len(missing), _BATCH_SIZE), desc=f"Translating to {target}", disable=None):
        batch = missing[start : start + _BATCH_SIZE]
        # Loading a model draws random numbers, and a run must not depend on what is cached.
        with torch.random.fork_rng(devices=[]):
            for text, translation in zip(batch, load()(batch), strict=True):
                write_atomically(files[text], json.dumps(translation).encode())
    return [json.loads(files[text].read_text()) for text in texts]


def _is_intact(file: Path) -> bool:
    try:
        return isinstance(json.loads(file.read_text()), str)
    except (FileNotFoundError, ValueError):
        return False


class _Translator:
    def __init__(self, name: str, source: str, target: str, device: Any, dtype: str) -> None:
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = AutoModelForSeq2SeqLM.from_pretrained(name, dtype=dtype, trust_remote_code=False).to(device)
        except (OSError, ValueError, ImportError) as error:
            raise InputError(
                f"The translation model {name} cannot be loaded: {first_line(error)}.\n"
                "OPUS-MT needs the `translation` extra. Name another model with --translation_model."
            ) from error
        self.prompt, self.options = "", {}
        if "t5" in self.model.config.model_type:
            self.prompt = f"translate {_LANGUAGE_NAMES.get(source, source)} to {_LANGUAGE_NAMES.get(target, target)}: "
        elif hasattr(self.tokenizer, "src_lang"):
            # M2M-100, NLLB and mBART take the languages as tokens.
            self.tokenizer.src_lang = source
            token_id = getattr(self.tokenizer, "get_lang_id", self.tokenizer.convert_tokens_to_ids)(target)
            self.options["forced_bos_token_id"] = token_id

    def __call__(self, texts: list[str]) -> list[str]:
        prompts = [self.prompt + text for text in texts]
        inputs = self.tokenizer(prompts, padding=True, truncation=True, max_length=_MOST_TOKENS, return_tensors="pt")
        tokens = self.model.generate(
            input_ids=inputs["input_ids"].to(self.model.device),
            attention_mask=inputs["attention_mask"].to(self.model.device),
            max_length=2 * inputs["input_ids"].shape[1] + 8,
            do_sample=False,
            num_beams=1,
            **self.options,
        )
        return [text.strip() for text in self.tokenizer.batch_decode(tokens, skip_special_tokens=True)]
