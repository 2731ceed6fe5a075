"""Where data came from, as the model card states it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """For a user's file only `name` is known, and it is the base name: cards get published."""

    name: str
    languages: tuple[str, ...] = ()
    credit: str | None = None
    terms: str | None = None
    url: str | None = None
    hub_id: str | None = None
