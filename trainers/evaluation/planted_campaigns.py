"""Real writers' accounts, and campaigns of five accounts to hide among them."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path

from lusr_core.datasets.corpus import read_corpus
from lusr_core.datasets.rows import grouped
from lusr_core.prepared import PreparedDocument

from ..data.authors import Split, read_authors

MEMBERS, POST_WORDS = 5, 40
FORUMS = ("reddit-cmv", "newsgroups")

Account = list[str]
Planted = list[Account]

_GENERATED = {
    "validation": ("wide/validation/argument_collapse", "wide/validation/med_answers", "recent/transfer/persuasion"),
    "test": ("wide/test/argument_collapse", "wide/unseen/support_replies", "wide/unseen/debate_speeches"),
}
_GENERATORS_A_SOURCE, _PEOPLE = 5, 8
_CHANGED_WORDS = 6


def posts_of(texts: Sequence[str], count: int) -> Account:
    """The opening of each text, and then later stretches. Empty if there are too few."""
    if sum(len(text.split()) // POST_WORDS for text in texts) < count:
        return []
    stretches = []
    for text in texts[: 2 * count]:
        words = PreparedDocument(text).own.text.split()
        stretches.append(
            [" ".join(words[end - POST_WORDS : end]) for end in range(POST_WORDS, len(words) + 1, POST_WORDS)]
        )
    posts = list(dict.fromkeys(filter(None, chain(*zip_longest(*stretches)))))
    return posts[:count] if len(posts) >= count else []


def dealt(texts: Sequence[str], posts: int) -> list[Account]:
    """One writer's texts as several accounts. No text serves two, so that they share no subject by construction."""
    accounts = [posts_of(texts[member::MEMBERS], posts) for member in range(MEMBERS)]
    return accounts if all(accounts) else []


def forum(data: Path, name: str, split: Split, posts: int) -> tuple[list[Account], list[Planted]]:
    """An account for each of its writers, but for the most prolific, who each run a campaign."""
    by_author = grouped(read_authors([data / "authors" / f"{name}.jsonl.gz"], split), lambda post: post.author)
    accounts: list[Account] = []
    people: list[Planted] = []
    for own in sorted(by_author.values(), key=len, reverse=True):
        texts = [post.text for post in own]
        if len(people) < _PEOPLE and (puppets := dealt(texts, posts)):
            people.append(puppets)
        elif account := posts_of(texts, posts):
            accounts.append(account)
    random.Random(0).shuffle(accounts)
    return accounts, people


def by_models(data: Path, split: Split, posts: int) -> Iterator[Planted]:
    for source in _GENERATED[split]:
        rows = [row for row in read_corpus([data / f"{source}.jsonl.gz"]) if row.is_generated]
        random.Random(0).shuffle(rows)
        writers = grouped(rows, lambda row: (row.generator, row.domain)).values()
        campaigns = (dealt([row.own_text for row in own], posts) for own in list(writers)[:_GENERATORS_A_SOURCE])
        yield from filter(None, campaigns)


def with_a_message(accounts: Sequence[Account], generator: random.Random) -> Planted:
    """The others each post a passage of the first in place of a post of their own, with a few words changed."""
    source, *members = accounts
    return [[*own[:-1], _changed(source[0], own[-1], generator)] for own in members]


def _changed(message: str, own: str, generator: random.Random) -> str:
    words = message.split()
    for place in generator.sample(range(len(words)), _CHANGED_WORDS):
        words[place] = generator.choice(own.split())
    return " ".join(words)
