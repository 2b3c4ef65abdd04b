"""Time the comparison of two drafts of 1,000 words, and of 10,000. Exits 1 if that takes over twelve times as long.

Usage: python benchmarks/draft_scaling.py

The time is the processor's, and covers the verdicts too.
"""

import random
import sys
import time

from made_up import made_up_text

from lusr_core import Examiner

MAX_RATIO = 12
SENTENCE_WORDS = 20


def versions(words: int, seed: int) -> list[str]:
    """The final text keeps a third of the sentences, alters a third and replaces a third. No sentence repeats."""

    def sentence(number: int, count: int = SENTENCE_WORDS) -> list[str]:
        return [
            "".join(filter(str.isalpha, word)).lower() or "it" for word in made_up_text(seed + number, count).split()
        ]

    count = words // SENTENCE_WORDS
    draft = [sentence(number) for number in range(count)]
    final = [(own, own[:-4] + sentence(count + n, 4), sentence(count + n))[n % 3] for n, own in enumerate(draft)]
    paragraphs = [final[start : start + 5] for start in range(0, count, 5)]
    random.Random(0).shuffle(paragraphs)
    moved = [own for paragraph in paragraphs for own in paragraph]
    return [" ".join(f"{' '.join(own).capitalize()}." for own in text) for text in (draft, moved)]


def seconds(examiner: Examiner, words: int, seed: int) -> float:
    texts, start = versions(words, seed), time.process_time()
    found = examiner.examine_drafts(texts).drafts
    if not found or len(found.parts) < 3 or any(each.reason for each in (*found.versions, *found.parts.values())):
        sys.exit("A version or a part was not scored, so the time would say too little.")
    return time.process_time() - start


def main() -> int:
    examiner = Examiner(device="cpu")
    short = min(seconds(examiner, 1000, seed) for seed in (0, 10_000, 20_000))  # the first loads the models
    long = seconds(examiner, 10_000, 30_000)
    print(f"1,000 words {short:.2f} s, 10,000 words {long:.2f} s, ratio {long / short:.1f}")
    return int(long > MAX_RATIO * short)


if __name__ == "__main__":
    sys.exit(main())
