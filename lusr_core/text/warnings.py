"""Sentences that tell the user where the words that were scored differ from the words in the file."""

from collections.abc import Iterable, Mapping, Sequence

from .blocks import Block, BlockKind
from .disguises import Disguise
from .screening import MIN_WORDS

_PAGES_NAMED = 8


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def named_pages(pages: Iterable[int | None]) -> str:
    """Such as "page 2" or "pages 2, 3 and 5". Empty where there are none."""
    numbers = [str(page) for page in sorted({page for page in pages if page})]
    if len(numbers) > _PAGES_NAMED:
        numbers[_PAGES_NAMED - 1 :] = [f"{len(numbers) - _PAGES_NAMED + 1} more"]
    if len(numbers) > 1:
        return f"pages {', '.join(numbers[:-1])} and {numbers[-1]}"
    return f"page {numbers[0]}" if numbers else ""


def hidden_words(blocks: Sequence[Block]) -> list[str]:
    """It never quotes them: they may be written to sway whoever reads the result."""
    hidden = [block for block in blocks if block.kind is BlockKind.HIDDEN]
    tokens = [token for block in hidden for token in block.text.split()]
    if not tokens:
        return []
    words = sum(any(map(str.isalnum, token)) for token in tokens)
    found = counted(words, "hidden word") if words else counted(sum(map(len, tokens)), "hidden mark")
    pages = named_pages(block.page for block in hidden)
    return [f"Left out {found}{pages and ' on '}{pages}, which a reader of the document does not see."]


def comments(blocks: Sequence[Block]) -> list[str]:
    words = sum(len(block.text.split()) for block in blocks if block.kind is BlockKind.COMMENT)
    return [f"Left out {counted(words, 'word')} of comments and suggestions, which may be other people's."] * (
        words > 0
    )


def mended_letters(count: int) -> list[str]:
    return [f"Mended {counted(count, 'pair')} of joined letters that a PDF had stored wrongly."] if count else []


def disguised_characters(hidden: int, look_alikes: int) -> list[str]:
    counts = {"hidden character": hidden, "look-alike letter": look_alikes}
    if not (found := [counted(count, name) for name, count in counts.items() if count]):
        return []
    return [
        f"Found {' and '.join(found)}, with no effect on the score. "
        "Tools that disguise text leave these, but so can copying and pasting, or another keyboard."
    ]


def mended_typing(mended: Mapping[Disguise, int]) -> list[str]:
    sentences = {
        Disguise.CHATBOT_MARKER: (
            "citation marker",
            'Left out {} of the kind that a chatbot puts in its answers, such as "oaicite" or "turn0search".',
        ),
        Disguise.MISSING_SPACE: ("missing space", "Added {} after commas and full stops before scoring."),
        Disguise.CAPITALS: ("word", "Read {} in capitals as ordinary sentences."),
    }
    return [text.format(counted(mended[each], noun)) for each, (noun, text) in sentences.items() if mended.get(each)]


def mostly_left_out(left_out: int, scored: int) -> list[str]:
    if left_out <= scored or scored < MIN_WORDS:
        return []
    return [f"Most of the text was left out: the result rests on {scored:,} of its {scored + left_out:,} words."]
