"""How often human accounts are flagged, and machine and mixed ones caught."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice

from lusr_core.accounts.analysis import CorpusAnalyser
from lusr_core.accounts.results import Account, Post
from lusr_core.detect.results import Verdict
from lusr_core.records.metrics import rate_estimate

from ..data.posts import Writer

Scorer = Callable[[Iterable[str]], Mapping[str, Post]]
Row = dict[str, object]
Made = tuple[str, list[str]]
"""An account's population and texts."""

WORDS = 40
# Posts, their words, and the most accounts of one population.
_HUMAN_ACCOUNTS = ((3, WORDS, 50), (10, WORDS, 20), (30, WORDS, 8), (10, 10, 15))
_MACHINE_ACCOUNTS = ((3, WORDS), (5, WORDS), (10, WORDS))
_MOST_MACHINE_POSTS = 500
_BY_HAND, _BY_MODEL = 10, 5


def account_rates(
    analyser: CorpusAnalyser, populations: Mapping[str, Sequence[Writer]], score: Scorer
) -> Iterator[Row]:
    """For each kind of account, a row for all of them and then one for each population."""
    people = [writers for writers in populations.values() if not writers[0].is_machine]
    models = [writers for writers in populations.values() if writers[0].is_machine]
    kinds = {("human", posts, words): _of_people(people, posts, words, most) for posts, words, most in _HUMAN_ACCOUNTS}
    kinds |= {("machine", posts, words): _of_models(models, posts, words) for posts, words in _MACHINE_ACCOUNTS}
    halves = zip(kinds["human", _BY_HAND, WORDS], kinds["machine", _BY_MODEL, WORDS], strict=False)
    kinds["mixed", _BY_HAND + _BY_MODEL, WORDS] = [(name, [*first, *then]) for (_, first), (name, then) in halves]
    scored = score(text for made in kinds.values() for _, texts in made for text in texts)

    for (kind, posts, words), made in kinds.items():
        rows = [
            replace(scored[text], id=place, author=str(number))
            for number, (_, texts) in enumerate(made)
            for place, text in enumerate(texts)
        ]
        found = analyser.accounts(rows).accounts if rows else ()
        about: Row = {"accounts of": kind, "posts": posts, "words": words}
        for name in ("all", *sorted({name for name, _ in made})):
            if own := [each for each in found if name in ("all", made[int(each.author)][0])]:
                yield about | {"population": name} | _rates(own, kind == "mixed")


def _of_people(people: Iterable[Sequence[Writer]], posts: int, words: int, most: int) -> list[Made]:
    """Writers with the most texts go first. One with too few gives several posts from each."""

    def accounts(writers: Sequence[Writer]) -> Iterator[Made]:
        for writer in sorted(writers, key=lambda each: -min(len(each.texts), posts)):
            may_suffice = len(writer.texts) >= posts or sum(text.count(" ") for text in writer.texts) >= posts * words
            if may_suffice and len(texts := list(islice(writer.posts(words), posts))) == posts:
                yield writer.population, texts

    return [account for writers in people for account in islice(accounts(writers), most)]


def _of_models(models: Iterable[Sequence[Writer]], posts: int, words: int) -> list[Made]:
    """Each post opens a text of its own, and no two accounts share one."""

    def accounts(writer: Writer) -> Iterator[Made]:
        openings = writer.posts(words, from_a_text=1)
        while len(texts := list(islice(openings, posts))) == posts:
            yield writer.population, texts

    by_source = (chain.from_iterable(map(accounts, writers)) for writers in models)
    return [account for made in by_source for account in islice(made, _MOST_MACHINE_POSTS // posts)]


def _rates(accounts: Sequence[Account], is_mixed: bool) -> Row:
    verdicts = Counter(account.verdict for account in accounts)
    flagged = rate_estimate(verdicts[Verdict.LIKELY_MACHINE] + verdicts[Verdict.MIXED], len(accounts))
    marks = [int(place) >= _BY_HAND for account in accounts for place in account.marked if is_mixed]
    return {
        "accounts": len(accounts),
        "% flagged": str(flagged),
        "% mixed": round(100 * verdicts[Verdict.MIXED] / len(accounts), 1),
        "% of marks right": round(100 * sum(marks) / len(marks), 1) if marks else None,
    }
