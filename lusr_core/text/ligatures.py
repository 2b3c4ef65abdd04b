"""Word saves Calibri's ligatures in a PDF under the codes of unrelated letters, and copying keeps them."""

import re

_LETTERS = {"\u019f": "ti", "\u01a9": "tt", "\u01ab": "tti", "\u019e": "tf", "\u014c": "ft"}
# The last is a real capital, which can start a name.
_MISCODED = re.compile("[\u019f\u01a9\u01ab\u019e\u014c](?:(?<=[A-Za-z].)(?![A-Z])|(?<!\u014c)(?=[a-z]))")


def mend_ligatures(text: str) -> tuple[str, int]:
    """The text with their letters, and how many there were."""
    return (text, 0) if text.isascii() else _MISCODED.subn(lambda found: _LETTERS[found[0]], text)
