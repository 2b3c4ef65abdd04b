"""Find the campaigns in a corpus, in one pass over its texts and with no network."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Sized
from itertools import islice

from scipy.cluster.hierarchy import DisjointSet

from ... import progress
from ...groups.linkage import SMALLEST_GROUP
from ...groups.traits import shared_habits, shared_phrases
from ...prepared import Texts, prepare
from ...text.screening import reason_not_english
from ...text.windows import count_words, first_words
from ...writers.baseline import HABITS_FILE, WRITER_BASELINE
from ...writers.letter_habits import LetterHabits
from ..posts import account_of
from .habits import habit_links
from .passages import PassageSearch
from .results import FEWEST_ACCOUNTS, FEWEST_WORDS, Campaign, Campaigns, Link

MOST_WORDS = 8_000_000
"""Of all the texts that are searched, which keeps the memory under 2 GB."""

_WORDS_OF_AN_ACCOUNT = 1000
_OTHERS_READ, _MEMBERS_READ = 300, 50
_REPOST = "RT @"


def find_campaigns(texts: Texts) -> Campaigns:
    """Link accounts that share rare passages or write alike. Quotations, reposts and templates do not count.

    Args:
        texts: Documents, as a list or a stream. The `author` of each is its account.
    """
    passages, words, unread = PassageSearch(), 0, 0
    posts: dict[str, dict[str, None]] = defaultdict(dict)
    with progress.part(0, 0.45):
        for post in progress.steps(prepare(texts), len(texts) if isinstance(texts, Sized) else 0):
            account = account_of(post.author)
            if not account or post.document.reason or post.document.text.lstrip().startswith(_REPOST):
                continue
            if words >= MOST_WORDS:
                unread += 1
            elif (text := post.own.text) not in posts[account]:
                posts[account][text] = None
                passages.add(account, text)
                words += count_words(text)
    joined = {account: first_words(" ".join(own), _WORDS_OF_AN_ACCOUNT) for account, own in posts.items()}
    comparable = {
        account: text
        for account, text in joined.items()
        if count_words(text) >= FEWEST_WORDS and not reason_not_english(text)
    }
    links = passages.links()
    if len(comparable) < FEWEST_ACCOUNTS:
        return Campaigns(_joined(links, joined), len(joined), 0, unread)
    with progress.part(0.5, 1):
        links += habit_links(comparable, LetterHabits.load(WRITER_BASELINE / HABITS_FILE))
    return Campaigns(_joined(links, joined), len(joined), len(comparable), unread)


def _joined(links: Sequence[Link], texts: Mapping[str, str]) -> tuple[Campaign, ...]:
    accounts = DisjointSet(texts)
    for link in links:
        accounts.merge(link.account, link.other)
    grouped: dict[str, list[Link]] = defaultdict(list)
    for link in links:
        grouped[accounts[link.account]].append(link)
    outsiders = [text for account, text in texts.items() if accounts.subset_size(account) == 1]
    others = outsiders[:: len(outsiders) // _OTHERS_READ + 1]
    campaigns: list[Campaign] = []
    for root in sorted(grouped, key=accounts.subset_size, reverse=True):
        progress.pause()
        members = tuple(sorted(accounts.subset(root)))
        own = [texts[account] for account in islice(members, _MEMBERS_READ)]
        # Where passages make the links, they are the phrases, and the accounts' other posts may be anyone's.
        writes_alike = any(link.likeness for link in grouped[root])
        phrases, ways = (shared_phrases(own, others), shared_habits(own, others)) if writes_alike else ((), ())
        # Three strangers are now and then alike in habits, so the smallest group needs words in common too.
        if len(members) > SMALLEST_GROUP or phrases or any(link.passages for link in grouped[root]):
            campaigns.append(Campaign(len(campaigns) + 1, members, tuple(grouped[root]), phrases, ways))
    return tuple(campaigns)
