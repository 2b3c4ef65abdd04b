"""How far does a change of format move a score? As a share of the range between human and machine essays.

Usage: python benchmarks/invariance.py CORPUS... [--texts 100] [--model FOLDER] [--device cpu]
"""

import argparse
import random
import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from lusr_core import Detection, LusrError, ZeroShotDetector
from lusr_core.cli.output import print_table
from lusr_core.datasets.corpus import read_corpus

Change = Callable[[str, random.Random], str]


def wrapped(width: int) -> Change:
    return lambda text, _: "\r\n".join(textwrap.fill(line, width, break_long_words=False) for line in text.split("\n"))


def swapped(replacements: dict[str, Sequence[str]], share: float) -> Change:
    return lambda text, draw: "".join(
        draw.choice(replacements[each]) if each in replacements and draw.random() < share else each for each in text
    )


def curled(text: str, _: random.Random) -> str:
    text = re.sub(r"(?<!\S)'", "\u2018", re.sub(r'(?<!\S)"', "\u201c", text))
    return text.replace('"', "\u201d").replace("'", "\u2019")


def look_alikes(latin: str, others: str) -> Change:
    return swapped(dict(zip(latin, others, strict=True)), 0.5)


CHANGES: dict[str, Change] = {
    **{f"Wrapped at {width} columns": wrapped(width) for width in (20, 45, 72, 100)},
    "Curly quotes": curled,
    "Odd spaces": swapped({" ": ["  ", "\t", "\u00a0", "\u2009", "\u202f", "\u3000"]}, 0.3),
    "Zero-width characters": swapped({old: [old + new for new in "\u200b\u200c\u200d\u2060"] for old in "aeot "}, 0.3),
    "Soft hyphens": lambda text, _: re.sub(r"(?<=\w[aeiou])(?=[a-z]{3})", "\u00ad", text),
    "Cyrillic look-alikes": look_alikes("aceopxAHT", "\u0430\u0441\u0435\u043e\u0440\u0445\u0410\u041d\u0422"),
    "Greek look-alikes": look_alikes("oABIMT", "\u03bf\u0391\u0392\u0399\u039c\u03a4"),
    "Full-width letters": look_alikes("aeinT", "\uff41\uff45\uff49\uff4e\uff34"),
}


def draw_essays(paths: list[Path], label: str, count: int) -> list[str]:
    """Of any genre, if the corpus marks no essays."""
    rows = [row for row in read_corpus(paths) if row.label == label and (label == "human" or row.is_generated)]
    texts = [row.own_text for row in rows if row.is_essay] or [row.own_text for row in rows]
    return random.Random(label).sample(texts, min(count, len(texts)))


def middle_score(detector: ZeroShotDetector, texts: list[str]) -> float:
    scores = [result.score for result in detector.score_many(texts) if result.score is not None]
    if not scores:
        raise LusrError("The corpus needs human and machine texts that can be scored.")
    return median(scores)


def moves(name: str, before: Sequence[Detection], after: Sequence[Detection], span: float) -> dict[str, object]:
    pairs = list(zip(before, after, strict=True))
    sizes = [abs(new.score - old.score) for old, new in pairs if old.score is not None and new.score is not None]
    return {
        "Change": name,
        "Texts": len(sizes),
        "Largest move, % of range": 100 * max(sizes, default=0.0) / span,
        "Moved over 1%": sum(size > 0.01 * span for size in sizes),
        "Verdicts changed": sum(old.verdict != new.verdict for old, new in pairs),
    }


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="+", type=Path)
    parser.add_argument("--texts", type=int, default=100, help="of each label")
    parser.add_argument("--model")
    parser.add_argument("--device")
    options = parser.parse_args(arguments)
    human, machine = (draw_essays(options.corpus, label, options.texts) for label in ("human", "machine"))
    detector = ZeroShotDetector.from_pretrained(options.model, device=options.device)
    low, high = middle_score(detector, human), middle_score(detector, machine)
    texts, span = human + machine, abs(high - low)

    # Each text is scored alone, so that the effect of its neighbours shows in one row only.
    alone = [detector.score(text) for text in texts]
    rows = []
    for name, change in CHANGES.items():
        draw = random.Random(name)
        rows.append(moves(name, alone, [detector.score(change(text, draw)) for text in texts], span))
    order = random.Random(0).sample(range(len(texts)), len(texts))
    fresh = ZeroShotDetector.from_pretrained(options.model, device=options.device)  # it remembers no window's score
    batch = list(fresh.score_many(texts[index] for index in order))
    rows.append(moves("Place in a batch", [alone[index] for index in order], batch, span))
    print(f"Median scores: human {low:.3f}, machine {high:.3f}. {detector.back_end}.")
    print_table(rows)


if __name__ == "__main__":
    try:
        main()
    except LusrError as error:
        sys.exit(f"Error: {error}")
