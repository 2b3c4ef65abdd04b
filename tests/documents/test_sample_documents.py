"""Real files from public test suites. The table beside them says what each must and must not give."""

import re

from lusr_core import read_documents
from lusr_core.prepared import PreparedDocument

REFUSED = {
    "docx-empty.docx",
    "doc-legacy.doc",
    "pdf-password.pdf",
    "pdf-scanned-no-text.pdf",
    "pdf-scanned-bad-ocr.pdf",
}


def test_each_sample_gives_its_visible_words(shared_data):
    folder = shared_data / "documents"
    rows = [line.split(" | ") for line in (folder / "README.md").read_text(encoding="utf-8").splitlines()]
    samples = {row[0].removeprefix("| "): row[4:6] for row in rows if len(row) > 6 and "." in row[0]}
    assert len(samples) > 20
    for name, phrases in samples.items():
        [document] = map(PreparedDocument, read_documents(folder / name))
        text = " ".join(document.text.split())
        wanted, unwanted = (re.findall("`(.+?)`", cell) for cell in phrases)
        if name in REFUSED:
            assert document.reason, name
        else:
            assert all(phrase in text for phrase in wanted), name
            assert not any(phrase in text for phrase in unwanted), name
