"""Which language a text is in, by py3langid."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import py3langid
import regex
from babel import Locale
from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ..cache import built_once
from ..errors import InputError
from .markup import cleaned

UNDETERMINED = "und"  # as in ISO 639
# Raise the last number when a text could get another language.
IDENTIFIER = f"py3langid-{py3langid.__version__}-1"

_NO_LANGUAGE = "zxx"
# A few words fit many languages. These get a head start in log odds, which counts for less the longer a text is.
_COMMON, _HEAD_START = ("en", "de", "ja", "fr", "it", "es", "pt", "nl", "zh", "ko"), 6
_LEAST_PROBABILITY = 0.5
_LEAST_LETTERS = 3  # different ones. A Japanese word of two characters would pass for Chinese.
# Other tags and addresses read as English, and emoji say nothing.
_NO_WORDS = regex.compile(r"</?[a-zA-Z][^<>]*>|https?://[!-~]+|[\p{Cc}\p{Cs}\p{So}]")
_CHARACTERS_READ = 2000
# Most texts are clear from their beginning, and the time goes by the byte.
_FIRST_BYTES, _CLEAR = 200, 0.95


def identify_language(text: str) -> str:
    """The ISO 639 code of the main language, or `UNDETERMINED` if the text is too short or too mixed to tell."""
    words = _NO_WORDS.sub(" ", cleaned(text)[:_CHARACTERS_READ]).lower().strip()
    if sum(map(str.isalpha, set(words))) < _LEAST_LETTERS:
        return UNDETERMINED
    encoded = words.encode()
    code, probability = _identifier().classify(encoded[:_FIRST_BYTES])
    if len(encoded) > _FIRST_BYTES and (probability < _CLEAR or code == _NO_LANGUAGE):
        code, probability = _identifier().classify(encoded)
    return code if probability >= _LEAST_PROBABILITY and code != _NO_LANGUAGE else UNDETERMINED


@cache
def _identifier() -> LanguageIdentifier:
    """The library takes half a second to unpack its model, so that is kept in the cache and mapped from there."""

    def save(folder: Path) -> None:
        for name, array in _unpacked_model().items():
            np.save(folder / name, array)

    try:
        folder, _ = built_once("languages", "identifier", IDENTIFIER, save)
        model = {file.stem: np.asarray(np.load(file, mmap_mode="r")) for file in folder.glob("*.npy")}
    except OSError:  # a cache that is read-only or full
        model = _unpacked_model()
    # A memoryview is much quicker than an array to index in a loop.
    moves, features, rows = (model[name].data for name in ("moves", "features", "rows"))
    codes = model["codes"].tolist()
    return LanguageIdentifier(model["weights"], model["priors"], codes, moves, features, norm_probs=True, tk_row=rows)


def _unpacked_model() -> dict[str, np.ndarray]:
    model = LanguageIdentifier.from_model_file(MODEL_FILE)
    # Most of those with three letters are so close to a larger language that they take its short texts.
    model.set_languages([code for code in model.labels if len(code) == 2 or code == _NO_LANGUAGE])
    return {
        "codes": np.array(model.nb_classes),
        "weights": np.ascontiguousarray(model.nb_ptc, np.float32),
        "priors": model.nb_pc + np.float32(_HEAD_START) * np.isin(model.nb_classes, _COMMON),
        "moves": np.array(model.tk_nextmove),
        "features": np.array(model.tk_output, np.int32),
        "rows": np.array(model.tk_row),
    }


def language_code(typed: str) -> str:
    """Of a language as a user gives it: "pt", "pt-BR" or "Portuguese"."""
    wanted, names = typed.strip().casefold(), _english_names()
    code = next((code for code, name in names.items() if name.casefold() == wanted), wanted)
    code = re.split("[-_]", code)[0]
    if code not in names:
        raise InputError(f"--language {typed}: there is no such language. Give a code such as en, de or ja.")
    return code


def language_name(code: str) -> str:
    return "undetermined" if code == UNDETERMINED else _english_names().get(code, code)


def _english_names() -> Mapping[str, str]:
    return Locale("en").languages
