"""`download`: everything that later runs would fetch or build, so that they need no network."""

from pathlib import Path

from huggingface_hub import constants

from ..inference.detector import Detector
from ..options import DownloadOptions
from ..text.language import identify_language
from ..wish_ranking.models import WishModels


def download(options: DownloadOptions) -> Path:
    """Gives the folder that holds it all."""
    Detector(options.model)
    identify_language("This unpacks the identifier.")
    WishModels().reader(["Please add a strap."])
    return Path(constants.HF_HOME)
