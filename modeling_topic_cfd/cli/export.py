"""`topic-cfd export`."""

import argparse
import sys
from pathlib import Path

from ..errors import InputError
from .console import MODEL_HELP


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = "Write a model as an ordinary checkpoint or as a standalone ONNX model."
    parser.add_argument("--model", help=MODEL_HELP)
    parser.add_argument("--format", choices=("checkpoint", "onnx"), default="checkpoint", help="default: checkpoint")
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--output", type=Path, help="a new or empty folder")
    target.add_argument("--push-to-hub", metavar="REPOSITORY", help="a model repository of yours, such as you/cfd")
    parser.add_argument(
        "--private", action="store_true", help="create the repository as private, and refuse a public one"
    )
    parser.add_argument("--overwrite", action="store_true", help="replace a model that the repository holds")
    parser.set_defaults(command=export)


def export(options: argparse.Namespace) -> None:
    from ..inference.export import export_to_folder, export_to_hub

    as_onnx = options.format == "onnx"
    if options.output is None:
        place = export_to_hub(options.model, options.push_to_hub, as_onnx, options.private, options.overwrite)
    elif options.private or options.overwrite:
        raise InputError("--private and --overwrite are for --push-to-hub. Leave them out.")
    else:
        export_to_folder(options.model, options.output, as_onnx)
        place = options.output
    print(f"Wrote the {'ONNX model' if as_onnx else 'checkpoint'} to {place}.", file=sys.stderr)
