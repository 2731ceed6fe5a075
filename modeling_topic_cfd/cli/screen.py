"""`topic-cfd screen`."""

import argparse
import logging

from . import detect, output_commands

logger = logging.getLogger(__name__)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "Teach a tiny network to rule out what a model would not find, and save it in the model's folder. "
        "`detect` and `analyze` then use it. The texts need no labels, and should be like those that you will analyse."
    )
    detect.add_input_files(parser)
    model = parser.add_argument_group("model")
    model.add_argument("--model", type=output_commands.user_path, required=True, help="a trained model's folder")
    model.add_argument(
        "--sentences", type=int, default=30_000, metavar="N", help="how many the model scores (default: %(default)s)"
    )
    detect.add_engine_options(model)
    parser.set_defaults(command=screen)


def screen(options: argparse.Namespace) -> None:
    from ..distillation.cutoffs import CLUE_LANGUAGES
    from ..distillation.user_screen import train_screen
    from ..formats.audit import AUDIT_ONE_IN
    from ..tables.documents import Texts
    from ..text.language import language_name

    texts = Texts.open(options.file, options.text_column, options.encoding, options.sheet)
    measured = train_screen(texts, options.model, options.sentences, options.language, options.engine, options.device)
    for language, result in measured.items():
        read = result.tokens_passed + (1 - result.tokens_passed) / AUDIT_ONE_IN
        clue_free = f", and {result.clue_free_kept:,} of the {result.clue_free_finds:,} with no clue phrase"
        print(
            f"{language_name(language)}: in {result.sentences:,} held-out sentences the screen keeps "
            f"{result.kept:,} of {result.finds:,} finds{clue_free * (language in CLUE_LANGUAGES)}. "
            f"It saves the encoder {1 - read:.0%} of the tokens."
        )
    logger.info(f"Saved the screen in {options.model}.")
