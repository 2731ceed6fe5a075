"""The public data sets that `--dataset_name` knows by name. To add one, add an entry to `NAMED_SETS`."""

import csv
import difflib
import html
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..tables.columns import name_key
from ..tables.reader import open_table
from ..tables.table import Row, Table

_SENTIMENTS = {"0": "positive", "1": "neutral", "2": "negative"}


@dataclass(frozen=True)
class Source:
    """For a user's file only `name` is known, and it is the base name: cards get published."""

    name: str
    languages: tuple[str, ...] = ()
    credit: str | None = None
    terms: str | None = None
    url: str | None = None
    hub_id: str | None = None


@dataclass(frozen=True)
class RemoteFile:
    name: str
    sha256: str


@dataclass(frozen=True)
class NamedSet:
    source: Source
    folder: str  # its name under --data_dir and in the cache
    base_url: str  # pinned to a commit where there is one
    files: Mapping[str, RemoteFile]  # by split
    text_columns: tuple[str, ...] = ()
    label_column: str | None = None
    read: Callable[[Path], Table] = open_table  # for a set with a layout of its own


def _read_amcd(path: Path) -> Table:
    """One German sentence in seventeen has HTML entities, whose names would become a topic."""
    table = open_table(path)
    rows = (row._replace(cells=[html.unescape(cell) for cell in row.cells]) for row in table)
    return Table(table.name, table.columns, rows)


def _read_mrpc(path: Path) -> Table:
    """Separated by tabs, with every quote literal."""
    header, *lines = _lines(path)
    rows = [Row(number, number + 2, line.split("\t")) for number, line in enumerate(lines)]
    columns = header.split("\t")
    if short := next((row for row in rows if len(row.cells) != len(columns)), None):
        raise InputError(f"{path}, line {short.position}: expected {len(columns)} cells. Download the file again.")
    return Table(str(path), columns, rows)


def _read_clipeval(path: Path) -> Table:
    """A line of text, quoted as in CSV where it has a comma or a quote, and then a line with its label."""
    lines = _lines(path)
    if len(lines) % 2 or not set(map(str.strip, lines[1::2])) <= _SENTIMENTS.keys():
        raise InputError(f"{path} does not alternate a text and a label from 0 to 2. Download the file again.")
    texts = [",".join(next(csv.reader([line]), [])) for line in lines[::2]]
    rows = [Row(n, 2 * n + 1, [text, _SENTIMENTS[lines[2 * n + 1].strip()]]) for n, text in enumerate(texts)]
    return Table(str(path), ["text", "label"], rows)


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8-sig", errors="replace").rstrip("\n").split("\n")


_AMCD = "amazon-science/amazon-multilingual-counterfactual-dataset"
_AMCD_FILES = f"https://raw.githubusercontent.com/{_AMCD}/3cc7de48bd8a1e8814dabe18697098f685e00d9e"
_CLEAN, _CLEAN_COMMIT = "sinwang20/CLEAN", "732dd939571125e59704259195d45460435e0546"
# A copy of Microsoft's own files. SentEval's, which GLUE uses, are another edition.
_MRPC, _MRPC_COMMIT = "wasiahmad/paraphrase_identification", "88b208d0d094ab945d2401d9393531be1fec0076"
_SEMEVAL = "arielsho/SemEval-2020-Task-5"

_SHA256 = {
    "DE_test.tsv": "ccfb853849a85ea747fbb435bad7c50336bd2c28c523be4479535a8872870476",
    "DE_train.tsv": "52710850d8bef30422421f4ca238a4d3e76d44e1e01e2458320b949cd66fbcd1",
    "DE_valid.tsv": "677831289a71ebba856dfaecec92dfc9dfade9a954f8e50c923407a1fcda981a",
    "EN-ext_test.tsv": "7891a0dc26417905718389402f6ea57f1a714f81bd258dbd134d5689e2fb7fd6",
    "EN-ext_train.tsv": "eb741daf73fec09af23cb194b6424f533c96280770c7c8a60d87b211a0ae6f72",
    "EN-ext_valid.tsv": "3e054c3c83e893cbec0640aeb2d79bf8fabe1040951d127da3f2fa9a69c05002",
    "EN_test.tsv": "ca0bbbc8d32e795526b21eba31c6b400e81c192f4d756bafa95c7b71375893d5",
    "EN_train.tsv": "fa1d3db89f133725011f022e1e0bb9ba147b0e9b8b38e15f832ad6192070f7d1",
    "EN_valid.tsv": "47c981cd724394a45c091998ba9fb553ea5c9159aae228b5009ac32a1e51d6be",
    "JP_test.tsv": "863b45ba88f7e2d3d61f2a7ee1d6b44a11eb13c91653ae563616cc9bee2537a1",
    "JP_train.tsv": "b836056ff3c13c02f56cd5e8d0841e1de45e50f1cc89da10cf42d8c7c5d910a1",
    "JP_valid.tsv": "8ab8efeaa2c271b0b96a74e4c2e3f4cd6b2adc3d588e43c76891f6a259890f11",
    "counterfactual_clue_words_de.txt": "a939e1f5e6747c301371c6cfa58dc21be96fa8f8b62130866de652dbb575a1be",
    "counterfactual_clue_words_en.txt": "0f8995546150ebe107f36f3f1df4a1384bc2e83235583d20c0699abf0875e71f",
    "counterfactual_clue_words_jp.txt": "3ef802a7589c9a1761677c19a855ff239056aa98dee48e3628bad2683cc73018",
    "entity_test1.txt": "ed0844559c7ac1a46d57794c904d775168c81248a39b63ef272a57412a2184cb",
    "entity_train1.txt": "aead5bd639f5f7b53fb36e4fb36c73cd2b67c2fc74ad51b93dde14aebe12c116",
    "msr_paraphrase_test.txt": "0360d0d3427a0ae14882e2b3a799df0fab6cb5203d5e8ee481949283da62acb6",
    "msr_paraphrase_train.txt": "61a88818ec384d8465297dda1883b469f1b22d442ab90183d13e06233b180591",
    "subtask1_test.csv": "ceb67e435b69e783e8c600924629a6e34a143dae5e844b0a05345e4e88f8a229",
    "subtask1_train.csv": "619e0f1c5e1e8c30f5247a8d4a0268166090d6259f366471a0eb35b4115a6eb6",
    "subtask2_test.csv": "8d512e35ba343bb0b87cff7fce04633c59296f73a22416ae3dfdfd03b1a9b10b",
    "subtask2_train.csv": "26205118abbb27fe4e1f22642da9c8fc57f6ca6518f9be2cc6bfdb5b3b3849d5",
}


def _files(**names: str) -> dict[str, RemoteFile]:
    return {split: RemoteFile(name, _SHA256[name]) for split, name in names.items()}


def _amcd(name: str, prefix: str, language: str) -> NamedSet:
    return NamedSet(
        source=Source(
            name=name,
            languages=(language,),
            credit="Amazon Multilingual Counterfactual Dataset (O'Neill et al. 2021), labelled by linguists",
            terms="Non-commercial: its licence file says CC BY-NC 4.0, although its README says CC BY-SA 4.0",
            url=f"https://github.com/{_AMCD}",
            hub_id="mteb/amazon_counterfactual",
        ),
        folder="amcd",
        base_url=f"{_AMCD_FILES}/data",
        files=_files(train=f"{prefix}_train.tsv", validation=f"{prefix}_valid.tsv", test=f"{prefix}_test.tsv"),
        text_columns=("sentence",),
        label_column="is_counterfactual",
        read=_read_amcd,
    )


def _semeval(name: str, subtask: int, label_column: str | None) -> NamedSet:
    commit = "7b1a1259bcf31dee6302c47a3958ae705c97e6ae"
    return NamedSet(
        source=Source(
            name=name,
            languages=("en",),
            credit=f"SemEval-2020 Task 5, subtask {subtask} (Yang et al. 2020)",
            terms="No licence stated",
            url=f"https://github.com/{_SEMEVAL}",
        ),
        folder="semeval2020",
        base_url=f"https://raw.githubusercontent.com/{_SEMEVAL}/{commit}/Subtask-{subtask}",
        files=_files(train=f"subtask{subtask}_train.csv", test=f"subtask{subtask}_test.csv"),
        text_columns=("sentence",),
        label_column=label_column,
    )


NAMED_SETS: dict[str, NamedSet] = {
    named.source.name: named
    for named in (
        _amcd("amcd-en", "EN", "en"),
        _amcd("amcd-en-ext", "EN-ext", "en"),
        _amcd("amcd-de", "DE", "de"),
        _amcd("amcd-ja", "JP", "ja"),
        _semeval("semeval2020", 1, "gold_label"),
        _semeval("semeval2020-spans", 2, None),
        NamedSet(
            source=Source(
                name="mrpc",
                languages=("en",),
                credit="Microsoft Research Paraphrase Corpus (Dolan and Brockett 2005)",
                terms="Microsoft's non-commercial licence",
                url=f"https://github.com/{_MRPC}",
            ),
            folder="mrpc",
            base_url=f"https://raw.githubusercontent.com/{_MRPC}/{_MRPC_COMMIT}/dataset/msr-paraphrase-corpus",
            files=_files(train="msr_paraphrase_train.txt", test="msr_paraphrase_test.txt"),
            text_columns=("#1 String", "#2 String"),
            label_column="Quality",
            read=_read_mrpc,
        ),
        NamedSet(
            source=Source(
                name="clipeval",
                languages=("en",),
                credit="CLIPEval, SemEval-2015 Task 9 (Russo et al. 2015)",
                terms="No licence stated",
                url=f"https://github.com/{_CLEAN}",
            ),
            folder="clipeval",
            base_url=f"https://raw.githubusercontent.com/{_CLEAN}/{_CLEAN_COMMIT}/datasets/semeval15",
            files=_files(train="entity_train1.txt", test="entity_test1.txt"),
            text_columns=("text",),
            label_column="label",
            read=_read_clipeval,
        ),
    )
}
# Short names for sets that only the Hub has: the id, and the configuration unless one is given.
HUB_SETS = {"paws-x": ("google-research-datasets/paws-x", "en")}
KNOWN_NAMES = (*NAMED_SETS, *HUB_SETS)

AMCD_CLUES = NamedSet(
    source=Source(name="amcd-clues", url=f"https://github.com/{_AMCD}"),
    folder="amcd/clue_words",
    base_url=f"{_AMCD_FILES}/clue_words",
    files=_files(**{language: f"counterfactual_clue_words_{language}.txt" for language in ("en", "de", "jp")}),
)


def suggest_name(name: str) -> str | None:
    """The named set that was probably meant. A name with a slash is a Hub id."""
    if "/" in name:
        return None
    keys = {name_key(known): known for known in KNOWN_NAMES}
    close = difflib.get_close_matches(name_key(name), keys, n=1, cutoff=0.75)
    return keys[close[0]] if close else None
