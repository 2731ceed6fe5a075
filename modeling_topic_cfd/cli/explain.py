"""`topic-cfd explain`."""

import argparse
import io
import sys
from pathlib import Path

from ..errors import InputError
from .console import MODEL_HELP


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Show a sentence's probability, topics, spans, attention, and the effect of hiding each word."
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("sentence", nargs="?", help="the sentence to explain")
    source.add_argument("--text", help="the same, as in `detect`")
    parser.add_argument("--model", help=MODEL_HELP)
    parser.add_argument("--output", type=Path, help="an .html file (default: a table on standard output)")
    parser.add_argument("--threshold", type=float, metavar="P", help="as in `detect`")
    parser.add_argument("--class-prior", metavar="P", help="as in `detect`")
    parser.add_argument("--device", help="such as cpu or cuda:1")
    parser.set_defaults(command=explain)


def explain(options: argparse.Namespace) -> None:
    sentence, output = options.sentence or options.text or "", options.output
    if not sentence.strip():
        raise InputError("The sentence is empty.")
    if output is not None and output.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--output {output}: an explanation is saved as HTML. Name an .html file.")
    from ..inference.explainer import Explainer

    settings = {name: getattr(options, name) for name in ("threshold", "class_prior", "device")}
    explanation = Explainer(options.model, **settings).explain(sentence)
    if output is None:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")
        print(explanation)
        return
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(explanation.to_html(), encoding="utf-8")
    print(f"Wrote {output}.", file=sys.stderr)
