"""The groups and their asks as the page holds them, with all that it needs to write a file of groups."""

from pathlib import PurePath
from typing import Any

from ..model.asks import FORMS, PRODUCT, REGRET
from ..wish_ranking.ranking import UNRANKED, Ranking
from ..wish_ranking.results import Find, Wish
from ..wish_ranking.saved_groups import FORMAT_VERSION, INSTRUCTIONS, UNGROUPED, sentence_key
from .analysis import TOP
from .wish_summary import all_entries, remarks

_QUOTED, _WITH_NEIGHBOURS = 100, 300  # wishes


class GroupData:
    """The page's groups are the saved ones, and then a pile for each sort of ask that is in none."""

    def __init__(self, ranking: Ranking) -> None:
        self._ranking, workings = ranking, ranking.workings
        self._saved, entries = workings.saved, all_entries(ranking)
        self._number = {group.key: number for number, group in enumerate(self._saved.groups)}
        self._group_of = {id(find): self._number[each.group.key] for each in workings.grouped for find in each.finds}
        piles = {name: len(self._number) + place for place, (name, _) in enumerate(UNRANKED.values())}
        self.asks: list[Find] = []  # by wish, each one's quotes first
        for wish in entries:
            self.asks += {id(find): find for find in (*wish.quotes, *wish.finds)}.values()
            self._group_of |= {id(find): piles[wish.name] for find in wish.finds if id(find) not in self._group_of}

        line_of = {id(find): line for line, find in enumerate(self.asks)}
        loose = {find.phrase: line_of[id(find)] for find in workings.ungrouped}
        self._neighbours = {
            key: ([self._number[other] for other in near.keys], [loose[phrase] for phrase in near.phrases])
            for key, near in workings.neighbours(_WITH_NEIGHBOURS).items()
        }
        wishes, regrets = ranking.of_kind(PRODUCT), ranking.of_kind(REGRET)
        self.needed = [line_of[id(find)] for wish in wishes[:TOP] for find in wish.quotes[:2]]
        self.liked = [line_of[id(find)] for wish in regrets[:TOP] + wishes[:_QUOTED] for find in wish.quotes]
        self.liked += (line for _, lines in self._neighbours.values() for line in lines)

    def leader(self, wish: Wish) -> int:
        """The first of the groups that a wish's asks are in."""
        return min(self._group_of[id(find)] for find in wish.finds)

    def data(self) -> dict[str, Any]:
        saved, marks = self._saved, remarks(self._ranking)
        is_new = {id(find) for wish in self._ranking.wishes if wish.is_new for find in wish.finds}
        new = {self._group_of[find] for find in is_new}
        groups: list[dict[str, Any]] = [
            {"key": group.key, "name": group.name, "kind": group.kind}
            | ({"isDropped": True} if group.is_dropped else {})
            | ({"isNew": True} if number in new else {})
            | ({"written": group.written} if group.written else {})
            for number, group in enumerate(saved.groups)
        ]
        for key, (near_groups, near_asks) in self._neighbours.items():
            groups[self._number[key]] |= {"nearGroups": near_groups, "nearAsks": near_asks}
        for wish in self._ranking.wishes:
            if marks[id(wish)]:
                groups[self.leader(wish)]["marks"] = marks[id(wish)]
        for place, (name, kind) in UNRANKED.items():
            groups.append({"key": UNGROUPED if place == PRODUCT else place, "name": name, "kind": kind, "isPile": True})
        return {"groups": groups, "forms": FORMS, **self._asks_and_phrases(), "file": self._file()}

    def _asks_and_phrases(self) -> dict[str, Any]:
        """A phrase is listed once for each group that has it, and once if it fits none."""
        groups = self._saved.groups
        phrases = [(at, phrase, count) for at, group in enumerate(groups) for phrase, count in group.phrases.items()]
        grouped = {(groups[at].found_kind, phrase): number for number, (at, phrase, _) in enumerate(phrases)}
        loose = {phrase: len(phrases) + at for at, phrase in enumerate(sorted(self._saved.ungrouped))}
        phrases += [(-1, phrase, 1) for phrase in loose]
        first_line: dict[tuple[str, str], int] = {}
        return {
            "phrases": {name: [each[at] for each in phrases] for at, name in enumerate(("group", "text", "count"))},
            "asks": {
                "group": [self._group_of[id(find)] for find in self.asks],
                "form": [FORMS.index(find.form) for find in self.asks],
                # -1 for an ask that is not about the product, whose phrase no other group can take over.
                "phrase": [
                    grouped.get((PRODUCT, find.phrase), loose.get(find.phrase, -1)) if find.kind == PRODUCT else -1
                    for find in self.asks
                ],
                # How many lines back the first equal ask is. The file cannot tell them apart, so they move together.
                "twin": [
                    line - first_line.setdefault((sentence_key(find.sentence), find.phrase), line)
                    for line, find in enumerate(self.asks)
                ],
            },
        }

    def _file(self) -> dict[str, Any]:
        """An encoder's folder is left out, because reports get passed on."""
        encoder = self._saved.encoder
        return {
            "head": f"{INSTRUCTIONS}format_version: {FORMAT_VERSION}",
            "encoder": None if PurePath(encoder or "").is_absolute() else encoder,
            "moved": [(place, wanted, sentence) for (sentence, wanted), place in self._saved.moved.items()],
        }
