"""Which ready detector a model is, or comes from. Checkpoints and summary files both store it."""

import logging
from dataclasses import dataclass
from typing import Any, Self

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Origin:
    detector: str
    version: int
    license: str  # as the Hub spells it
    commercial: bool
    fine_tuned: bool = False
    languages: list[str] | None = None  # in which its accuracy was measured, as ISO 639 codes
    weak_languages: list[str] | None = None  # those of them in which its MCC is under 70

    @classmethod
    def from_json(cls, stated: dict[str, Any] | None) -> Self | None:
        return cls(**stated) if stated else None

    @property
    def license_name(self) -> str:
        return self.license.upper().replace("APACHE", "Apache")

    def __str__(self) -> str:
        name = "that of the first release" if self == FIRST_DETECTOR else f"{self.detector}, version {self.version}"
        subject = f"This model was fine-tuned from {name}" if self.fine_tuned else f"The detector is {name}"
        use = "allow commercial use" if self.commercial else "are for non-commercial use only"
        return f"{subject}, whose weights {use} ({self.license_name})."

    def announce(self) -> None:
        # A restriction is a warning, so that programs show it without setting up logging.
        logger.log(logging.INFO if self.commercial else logging.WARNING, str(self))


# Summaries from before there were several ready detectors call the only one by this name, and give no origin.
FIRST_DETECTOR = Origin("ready detector", 1, "cc-by-nc-4.0", commercial=False)
