"""Campaigns as sentences, rows and HTML."""

from ..accounts.campaigns.results import FEWEST_ACCOUNTS, FEWEST_WORDS, Campaign, Campaigns, Link
from ..text.warnings import counted
from .tables import Row
from .templates import render

_CAMPAIGNS_SHOWN, _LINKS_SHOWN, _ACCOUNTS_SHOWN = 50, 12, 100


def campaigns_summary(found: Campaigns) -> str:
    """Says what was searched, so that no campaign is not read as no coordination."""
    habits = f"{found.compared:,} with {FEWEST_WORDS} words of English or more were also compared by their habits."
    if not found.compared:
        habits = f"Habits were not compared, which needs {FEWEST_ACCOUNTS} accounts with {FEWEST_WORDS} words each."
    unread = f" The search had no room for the last {counted(found.unread, 'text')}." * bool(found.unread)
    searched = f"{len(found.numbers):,} of the {counted(found.accounts, 'account')} searched for shared passages"
    return f"In a campaign: {searched}. {habits}{unread}"


def link_rows(found: Campaigns) -> list[Row]:
    return [
        {
            "Campaign": campaign.number,
            "Account": link.account,
            "Linked to": link.other,
            "Evidence": _evidence(link),
            "Passage": link.passages[0] if link.passages else "",
            "The other's passage": link.passages[1] if link.passages else "",
        }
        for campaign in found.campaigns
        for link in campaign.links
    ]


def campaigns_html(found: Campaigns, is_open: bool = False) -> str:
    return render(
        "campaigns.html",
        title=counted(len(found.campaigns), "campaign") if found.campaigns else "No campaign was found",
        summary=campaigns_summary(found),
        campaigns=found.campaigns,
        most={"campaigns": _CAMPAIGNS_SHOWN, "links": _LINKS_SHOWN, "accounts": _ACCOUNTS_SHOWN},
        grounds=grounds,
        evidence=_evidence,
        is_open=is_open,
    )


def grounds(campaign: Campaign) -> str:
    kinds = {"share passages" if link.passages else "write alike" for link in campaign.links}
    return f"{len(campaign.accounts):,} accounts that {' and '.join(sorted(kinds))}"


def _evidence(link: Link) -> str:
    if link.passages:
        return f"A passage with {link.words} words in common."
    return f"Their habits are {link.likeness} standard deviations more alike than is usual here."
