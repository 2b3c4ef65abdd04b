"""Drafts and final texts whose every sentence has a known origin, made from corpora of edits."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lusr_core.datasets.corpus import LabelledText
from lusr_core.datasets.rows import grouped, read_rows
from lusr_core.drafts.results import Kind

from .cleaning import clean_sentences

POLISHED, REWRITTEN, OWN_ESSAY = "polished", "rewritten", "own essay"
PLANTED, SHUFFLED, SHORT, BURIED = "planted", "planted, shuffled", "planted, short", "planted, buried"

_HARDER = SHUFFLED, SHORT, BURIED
_FEWEST_WORDS = 60

Passage = list[str]
"""Consecutive sentences."""


class _Text(LabelledText):
    edit: str | None = None


@dataclass(frozen=True)
class DraftPair:
    kind: str
    source: str
    group: str
    draft: Passage
    final: Passage
    truth: list[Kind]
    """For each sentence of `final`. An unplanted edit is taken to add nothing, and an own essay to take nothing."""


def draft_pairs(corpus: Path, groups: int) -> Iterator[DraftPair]:
    """From so many of a corpus's human texts: a polish, a rewrite, a model's own essay, and planted changes."""
    draw, source = random.Random(0), corpus.name.split(".")[0]
    has_one_prompt = source == "argrewrite_edits"
    families = list(grouped(read_rows([corpus], _Text), lambda row: row.group).values())
    draw.shuffle(families)
    chosen: list[tuple[str, list[Passage], dict[str, list[Passage]]]] = []
    for rows in families:
        if len(chosen) < groups and (versions := _versions(rows, draw)):
            chosen.append((str(rows[0].group), *versions))
    for number, (group, paragraphs, finals) in enumerate(chosen):
        draft, edits = _flat(paragraphs), [finals[kind] for kind in (POLISHED, REWRITTEN) if kind in finals]
        # A model's version of another person's text stands in for its own. In ArgRewrite, both have one prompt.
        neighbour = chosen[number - 1][2]
        stranger = _flat(finals.get(OWN_ESSAY) or neighbour.get(REWRITTEN) or next(iter(neighbour.values())))
        for kind, final in finals.items():
            if kind != OWN_ESSAY:
                yield DraftPair(kind, source, group, draft, _flat(final), _kinds(draft, _flat(final), Kind.REWORDED))
        if OWN_ESSAY in finals or has_one_prompt:
            for kind, old, new in _own_essays(draft, stranger, random.Random(group)):
                yield DraftPair(kind, source, group, old, new, _kinds(old, new, Kind.ADDED))
        for turn in range(len(_HARDER) if edits else 1):
            units = _units(paragraphs, edits[turn % len(edits)] if edits else paragraphs)
            yield DraftPair(PLANTED, source, group, *_planted(units, stranger, draw))
            if edits:
                for repeat, kind in enumerate([_HARDER[turn], *[SHORT] * 4 * has_one_prompt]):
                    harder = _harder(kind, units, stranger, random.Random(f"{group}{turn}{repeat}"))
                    yield DraftPair(kind, source, group, *harder)


def _own_essays(draft: Passage, essay: Passage, draw: random.Random) -> Iterator[tuple[str, Passage, Passage]]:
    """Whole, and in excerpts: or else every short pair would be an edit, and shortness would pass for a sign of one."""
    yield OWN_ESSAY, draft, essay
    for place in (0, draw.random(), draw.random()):
        old, new = (text[int(place * max(0, len(text) - 3)) :][: draw.randint(2, 9)] for text in (draft, essay))
        yield f"{OWN_ESSAY}, short", old, new


def _versions(rows: Sequence[_Text], draw: random.Random) -> tuple[list[Passage], dict[str, list[Passage]]] | None:
    """A group's human text, and one machine text of each kind, in paragraphs."""
    kinds = grouped(rows, _kind)
    if "human" not in kinds or not kinds.keys() & {POLISHED, REWRITTEN, OWN_ESSAY}:
        return None
    texts = {kind: _paragraphs(draw.choice(own)) for kind, own in kinds.items() if kind}
    texts = {kind: text for kind, text in texts.items() if len(" ".join(_flat(text)).split()) >= _FEWEST_WORDS}
    return (texts.pop("human"), texts) if "human" in texts and len(texts) > 1 else None


def _kind(row: _Text) -> str:
    if row.label == "human":
        return "human"
    if row.edit in ("expansion", "completion"):
        return ""
    if row.is_generated:
        return OWN_ESSAY if row.is_essay and not row.human_prefix_chars else ""
    return POLISHED if row.is_polished else REWRITTEN if row.variant == "rewritten" else ""


def _paragraphs(row: LabelledText) -> list[Passage]:
    lines = re.split(r"(?<=[.!?:\"\u201d])\s*\n\s*", row.text)
    return [sentences for line in lines if (sentences := clean_sentences(row.model_copy(update={"text": line})))]


def _units(draft: list[Passage], edit: list[Passage]) -> list[tuple[Passage, Passage]]:
    """The smallest parts that answer to each other by their places and lengths alone: no likeness is measured."""

    def agree(first: list[Passage], second: list[Passage]) -> bool:
        ratios = (len(" ".join(one)) / len(" ".join(other)) for one, other in zip(first, second, strict=True))
        return len(first) == len(second) and all(0.6 < ratio < 1.67 for ratio in ratios)

    units: list[tuple[Passage, Passage]] = []
    for old, new in zip(draft, edit, strict=True) if agree(draft, edit) else [(_flat(draft), _flat(edit))]:
        before, after = [[each] for each in old], [[each] for each in new]
        units += zip(before, after, strict=True) if agree(before, after) else [(old, new)]
    return units


def _planted(
    units: Sequence[tuple[Passage, Passage]], stranger: Passage, draw: random.Random
) -> tuple[Passage, Passage, list[Kind]]:
    """Each unit is kept, reworded, dropped, or held back from the draft. Some move, and a stranger's come in."""
    fates, weights = ("keep", "reword", "drop", "hold back"), (draw.random(), 2 * draw.random(), 0.1, 0.15)
    draft: Passage = []
    final: list[tuple[str, Kind]] = []
    for number, (old, new) in enumerate(units):
        if not number or draw.random() < 0.6:
            fate = draw.choices(fates, weights if number else (*weights[:2], 0, 0))[0]
        draft += [] if fate == "hold back" else old
        if fate == "keep":
            final += [(sentence, Kind.KEPT) for sentence in _split_and_joined(old, draw)]
        elif fate == "reword":
            final += zip(new, _kinds(old, new, Kind.REWORDED), strict=True)
        elif fate == "hold back":
            final += [(sentence, Kind.ADDED) for sentence in draw.choice([old, new])]
    for _ in range(draw.randint(0, 2)):
        start = draw.randrange(len(final))
        moved = final[start : start + draw.randint(1, 4)]
        del final[start : start + len(moved)]
        place = draw.randint(0, len(final))
        final[place:place] = moved
    start = draw.randrange(max(1, len(stranger) // 2))
    for _ in range(draw.randint(1, 1 + len(final) // 8)):
        place, run = draw.randint(0, len(final)), stranger[start : start + draw.randint(1, 5)]
        final[place:place] = [(sentence, Kind.ADDED) for sentence in run]
        start += len(run)
    return draft, [sentence for sentence, _ in final], [kind for _, kind in final]


def _harder(
    kind: str, units: Sequence[tuple[Passage, Passage]], stranger: Passage, draw: random.Random
) -> tuple[Passage, Passage, list[Kind]]:
    """With little help from order or context: all in disorder, only a few sentences, or a few in a stranger's text."""
    start = draw.randrange(len(units))
    chosen = units if kind == SHUFFLED else units[start : start + draw.randint(1, 6)]
    draft = _flat([old for old, _ in (chosen if kind == SHORT else units)])
    edited = _flat([draw.choice([old, new, new]) for old, new in chosen])
    own = list(zip(edited, _kinds(draft, edited, Kind.REWORDED), strict=True))
    excerpt = stranger[draw.randrange(len(stranger)) :][: draw.randint(0, 2 + len(own) // 2)]
    added = [(each, Kind.ADDED) for each in (stranger if kind == BURIED else excerpt)]
    final, inner = (added, own) if kind == BURIED else (own, added)
    place = draw.randint(0, len(final))
    final[place:place] = inner
    if kind == SHUFFLED:
        draw.shuffle(final)
    return draft, [sentence for sentence, _ in final], [origin for _, origin in final]


def _split_and_joined(sentences: Passage, draw: random.Random) -> Passage:
    changed: Passage = []
    for sentence in sentences:
        chance, halves = draw.random(), re.split(r"[,;] (?:and |but )?", sentence, maxsplit=1)
        if chance < 0.15 and changed:
            changed[-1] = changed[-1].rstrip(".!?") + draw.choice([", and ", "; "]) + sentence[0].lower() + sentence[1:]
        elif chance > 0.8 and len(halves) == 2:
            changed += [f"{halves[0]}.", halves[1][:1].upper() + halves[1][1:]]
        else:
            changed.append(sentence)
    return changed


def _kinds(draft: Passage, final: Passage, otherwise: Kind) -> list[Kind]:
    """A sentence that the model left as it was is kept."""

    def letters(text: str) -> str:
        return re.sub(r"\W", "", text).lower()

    whole = letters("".join(draft))
    return [Kind.KEPT if letters(sentence) in whole else otherwise for sentence in final]


def _flat(paragraphs: Sequence[Passage]) -> Passage:
    return [sentence for paragraph in paragraphs for sentence in paragraph]
