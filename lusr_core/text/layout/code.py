"""Program code among lines of prose."""

import re
from collections.abc import Iterator, Sequence

from ..screening import reads_as_sentences

_FENCE = re.compile(r" {0,3}(`{3,}|~{3,})[\w+#{}. -]{0,30}$")
_NAME = r"[A-Za-z_$][\w.$]*(?:\[[^\]]*\])*"
_STATEMENT = re.compile(
    r"\s*(?:"
    r"(?:async )?(?:def|function|fn|func) \w+ ?\(|class \w+.*[:{]$|@[\w.]+(?:\(.*\))?$"
    r"|import [\w.]+(?: as \w+|(?:, [\w.]+)+|[.*]*;)?$|from [\w.]+ import \S|#\s?(?:include|define)\b|>>> \S"
    rf"|(?:[a-z]\w* ){{0,2}}{_NAME}(?:, {_NAME})* ?(?:[-+*/:]?=|<-) ?[^\s=]"
    rf"|{_NAME}\(.*[(),;+]$"
    r"|(?:if|elif|for|while|with|except)\b.*[=<>(\[_].*:$|for \w+(?:, \w+)* in \w+:$|(?:else|try|finally):$"
    r"|.*(?:\{|\);|\];|\+\+;)$|[})\]]+[;,]?$|return\b.*;$"
    r"|(?:SELECT|FROM|WHERE|GROUP BY|ORDER BY|INSERT INTO|(?:LEFT |INNER )?JOIN) .*[a-z*]"
    r")"
)
_SYMBOL = re.compile(r"[=(){}<>#@\]]|:$|;$|import |^\s*[A-Z]{4}")
# These belong to code only beside a statement.
_FILLER = re.compile(r"\s*(?:#|//|return\b|raise\b|(?:end|else|break|continue|pass);?$)")
_INDENTED = re.compile(r"(?:\t| {2})\s*[^\s\u2022-]")
_LONG_COMMENT = re.compile(r'"""|\'\'\'|/\*|\*/')
_LONGEST_LINE = 160
_FEWEST_STATEMENTS, _FEWEST_LINES = 2, 3


def find_fenced_code(lines: Sequence[str]) -> Iterator[range]:
    """A fence that is never closed holds nothing."""
    start, fence = 0, ""
    for index, line in enumerate(lines):
        if not (found := _FENCE.match(line)):
            continue
        if not fence:
            # A bare row of tildes is as often a divider between scenes.
            start, fence = index, "" if set(line.strip()) == {"~"} else found[1]
        elif line.strip().startswith(fence):
            yield range(start, index + 1)
            fence = ""


def find_unfenced_code(lines: Sequence[str]) -> Iterator[range]:
    statements = {index for index, line in enumerate(lines) if _is_statement(line)}
    if len(statements) < _FEWEST_STATEMENTS:
        return
    run: list[int] = []
    in_comment = False
    for index, line in enumerate([*lines, "The end."]):
        marks = len(_LONG_COMMENT.findall(line)) if in_comment or line.lstrip().startswith(('"""', "'''", "/*")) else 0
        is_filler = _FILLER.match(line) or (_INDENTED.match(line) and not reads_as_sentences(line))
        if index < len(lines) and (index in statements or is_filler or marks or in_comment):
            run.append(index)
        elif line.strip():
            if len(run) >= _FEWEST_LINES and len(statements.intersection(run)) >= _FEWEST_STATEMENTS:
                yield range(run[0], run[-1] + 1)
            run = []
        in_comment ^= marks % 2 == 1


def _is_statement(line: str) -> bool:
    if len(line) > _LONGEST_LINE or not _SYMBOL.search(line) or not _STATEMENT.match(line.rstrip()):
        return False
    return not reads_as_sentences(re.sub(r"\"[^\"]*\"|\s(?:#|//).*", "", line))
