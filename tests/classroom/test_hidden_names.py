import random
import re
import unicodedata
from dataclasses import dataclass

import pytest
from lxml import html

from lusr_core import Document
from lusr_core.classroom.anonymity import masked
from lusr_core.classroom.check import ClassCheck
from lusr_core.classroom.masking import MASK, NameMask
from lusr_core.documents.facts import FileFacts
from lusr_core.documents.submissions import as_submission
from lusr_core.examine import Examiner
from lusr_core.report.class_files import student_page, write_reports
from lusr_core.report.examination import examination_html
from lusr_core.text.blocks import Block, BlockKind, running_text
from tests.synthetic import prose

FIRST = ["Aiko", "Priya", "John", "Zo\u00eb", "Tomasz", "Maria", "Oluwaseun", "Emma", "Ximena", "David"]
LAST = ["Tanaka", "Nair", "Smith", "Nu\u00f1ez", "Kowalski", "Garcia", "Adeyemi", "Jones", "Quispe", "Nguyen"]
FILES = [
    "{joined}_10{n}5_77{n}1_{First} essay.docx",
    "{First} {Last}_{n}_assignsubmission_file/{Last}.docx",
    "{First}_{Last}_final.docx",
    "{First} {Last}.zip/essay.docx",
]
MENTIONS = [
    "{Last} 1",
    "Sincerely, {First}",
    "name: {First} {Last}",
    "{Last}, {First}",
    "I worked with {First} on this.",
    "It was {Last}'s idea.",
    "Write to {First}.{Last}@school.edu today.",
    "Write to x{Last}7@school.edu today.",
    "See example.org/{First}{Last}/notes for more.",
]


def plain(text):
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()


def a_class(generator):
    """Five students, who name themselves and each other wherever a file has room for it."""
    people = list(zip(generator.sample(FIRST, 5), generator.sample(LAST, 5), strict=True))

    def mention():
        first, last = generator.choice(people)
        case = generator.choice([str, str, str.lower, str.upper])
        return case(generator.choice(MENTIONS).format(First=first, Last=last))

    template, copied = (
        f"{mention()} {prose('human', 50, 2)}",
        f"{prose('human', 60, 3)} {mention()} {prose('human', 61, 3)}",
    )
    documents = []
    for n, (first, last) in enumerate(people):
        path = generator.choice(FILES).format(First=first, Last=last, joined=plain(last + first), n=n)
        body = [mention(), template, prose("machine" if n % 2 else "human", n), *[copied] * (n < 2), mention()]
        blocks = [Block(BlockKind.PROSE, text) for text in body]
        blocks += [Block(kind, mention()) for kind in (BlockKind.NOTE, BlockKind.HIDDEN)]
        other = " ".join(generator.choice(people))
        facts = FileFacts(author=other, last_editor=other, program=mention(), created="2026-01-05T10:00:00")
        about = {"blocks": tuple(blocks), "facts": facts, "warnings": (mention(),), "fields": {"note": mention()}}
        document = Document(path, running_text(blocks), file=path, **about)
        unread = Document(path, reason=f"{path} is damaged.")
        documents.append(as_submission(unread if n == 4 else document, path))
    return people, documents, mention


def shown(page):
    tree = html.document_fromstring(page)
    return " ".join([*tree.xpath("//body//text() | //title/text()"), *tree.xpath("//@href | //@title")])


def leaks(people, text):
    text = plain(text)
    return [part for person in people for part in person if plain(part) in text]


@pytest.mark.parametrize("seed", range(8))
def test_nothing_written_holds_any_part_of_any_name(tiny_detector, tmp_path, seed):
    people, documents, mention = a_class(random.Random(seed))
    check = ClassCheck(tiny_detector, documents, assignment=mention(), prompt=mention())
    running = check.run()
    next(running)
    assert leaks(people, check.results.without_names().entries[0].result.text) == []
    list(running)
    assert check.results.repeated and check.results.entries[0].overlap.matches

    hidden = check.results.without_names()
    write_reports(hidden, tmp_path)
    files = [path for path in tmp_path.rglob("*") if path.suffix in (".html", ".csv")]
    assert len(files) == 7
    for path in files:
        text = path.read_text("utf-8")
        assert leaks(people, f"{path.name} {shown(text) if path.suffix == '.html' else text}") == []
    for entry in hidden.entries:
        assert leaks(people, repr([vars(entry.document), vars(entry.result), vars(entry.overlap)])) == []
    assert any(prose("human", 2) in entry.result.text for entry in hidden.entries)

    for person, entry in zip(people, check.results.entries, strict=True):
        page = shown(student_page(check.results, [entry]))
        assert leaks(set(people) - {person}, page) == []
        assert entry.name in page


def test_earlier_work_names_no_one_who_has_left_the_class(tiny_detector):
    copied = f"{prose('human', 60, 4)} So says kowalski. {prose('human', 61, 4)}"
    old = {"kowalskitomasz_17_501_Tomasz.txt": copied, "tanakaaiko_15_502_Aiko.txt": prose("human", 1, 30)}
    new = {"tanakaaiko_15_601_essay.txt": f"{prose('human', 2, 30)} {copied} Thanks, Tomasz."}
    earlier, documents = ([as_submission(Document(*each), each[0]) for each in own.items()] for own in (old, new))
    check = Examiner(tiny_detector).check_class(documents, earlier=earlier)
    list(check.run())
    hidden = check.results.without_names()
    page = shown(examination_html(hidden.entries[0].labelled))
    assert "A text of an earlier assignment" in page and "Text 1" in page
    assert leaks([("Tomasz", "Kowalski"), ("Aiko", "Tanaka")], page) == []
    assert leaks([("Tomasz", "Kowalski")], shown(student_page(check.results, check.results.entries))) == []


def test_a_new_field_is_masked_or_refused():
    @dataclass(frozen=True)
    class Later:
        remarks: object

    mask = NameMask(names=["Aiko Tanaka"])
    assert masked(Later({"Aiko": [("by tanaka", 3)]}), mask) == Later({MASK * 4: [(f"by {MASK * 6}", 3)]})
    with pytest.raises(TypeError, match="cannot be hidden"):
        masked(Later(re.compile("Aiko")), mask)
