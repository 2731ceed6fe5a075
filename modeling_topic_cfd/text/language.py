"""Which language a text is in, by Compact Language Detector 2."""

import re
from collections.abc import Mapping

import pycld2
import regex
from babel import Locale

from ..errors import InputError
from .markup import cleaned

UNDETERMINED = "und"  # as in ISO 639

# The library's own codes, where they are not the standard's. "xx" is a script with no known language.
_STANDARD_CODES = {"un": UNDETERMINED, "xx": UNDETERMINED, "iw": "he", "jw": "jv"}
# Other tags and addresses read as English, and the library refuses control characters and what is no character.
_NO_WORDS = regex.compile(r"</?[a-zA-Z][^<>]*>|https?://[!-~]+|[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]")
_CHARACTERS_READ = 2000


def identify_language(text: str) -> str:
    """The ISO 639 code of the main language, or `UNDETERMINED` if the text is too short or too mixed to tell."""
    words = _NO_WORDS.sub(" ", cleaned(text)[:_CHARACTERS_READ])
    is_reliable, _, ((_, code, _, _), *_) = pycld2.detect(words, isPlainText=True)
    code = code.partition("-")[0]
    return _STANDARD_CODES.get(code, code) if is_reliable else UNDETERMINED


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
