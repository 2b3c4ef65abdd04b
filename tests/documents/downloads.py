"""One made-up class as each system packs it: with a corrupt file, a scan, and two students of one name."""

import warnings

from tests.documents.builders import archive, docx, pdf_of
from tests.synthetic import prose

TEMPLATE = "Describe one journey that you remember, and explain to your reader why it still matters."
# Sentences are 11 words long, so a row's count of words tells whose text it is.
_WORK = [
    ("Ann Ash", "a.docx", docx([TEMPLATE, prose("human", 1, 6)]), 66),
    ("Bo Li", "b.txt", f"{TEMPLATE}\n\n{prose('machine', 2, 7)}", 77),
    ("Bo Li", "b.txt", f"{TEMPLATE}\n\n{prose('human', 3, 8)}", 88),
    ("Cy Dunn", "c.docx", b"PK\x03\x04 cut", "damaged"),
    ("Di Eng", "d.pdf", pdf_of([[]]), "scan"),
    ("Ed Fox", "e.txt", f"{prose('human', 4, 9)}\n\n{TEMPLATE}", 99),
]
OUTCOMES = [outcome for *_, outcome in _WORK]
"""The words scored without the template, or a word of the reason."""
AUTHORS = {
    "canvas": ["ashann", "libo", "libo", "dunncy", "engdi", "foxed"],
    "moodle": [name for name, *_ in _WORK],
    "blackboard": ["aash", "bli", "bli2", "cdunn", "deng", "efox"],
    "classroom": [name for name, *_ in _WORK],
}
_PATHS = {
    "canvas": "{author}_{number}_90{number}_{file}",
    "moodle": "{author}_{number}_assignsubmission_file/{file}",
    "blackboard": "Journey_{author}_attempt_2026-01-02-03-04-05_{file}",
    "classroom": "Journey/{author} - Journey.{suffix}",
}


def class_download(layout):
    members = [
        (_PATHS[layout].format(author=author, number=number, file=file, suffix=file.partition(".")[2]), content)
        for number, (author, (_, file, content, _)) in enumerate(zip(AUTHORS[layout], _WORK, strict=True), start=11)
    ]
    with warnings.catch_warnings(action="ignore"):  # two files of one name
        return archive([*members, ("__MACOSX/._a.docx", "clutter")])
