"""What a ranking was counted from, so that a page can count again after its reader has corrected the groups."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.asks import PRODUCT
from .counting import Tally
from .grouping import Grouped
from .groups import PhraseSpace
from .neighbours import Neighbours, neighbours_of
from .results import Find
from .saved_groups import SavedGroups


@dataclass(frozen=True)
class Workings:
    tally: Tally
    saved: SavedGroups  # as --save-groups would write them
    grouped: Sequence[Grouped]  # before those of one name are merged
    ungrouped: Sequence[Find]  # that are about the product
    space: PhraseSpace

    def neighbours(self, most: int) -> dict[str, Neighbours]:
        """Of the `most` largest groups about the product."""
        ordered = sorted(self.grouped, key=lambda each: -len(each.finds))
        groups = [each.group for each in ordered if each.finds and each.group.kind == PRODUCT]
        phrases = sorted({find.phrase for find in self.ungrouped if self.saved.place_of(find) is None})
        return neighbours_of(groups[:most], groups, phrases, self.space)
