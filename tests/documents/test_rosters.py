import pytest

from lusr_core import read_documents
from tests.documents.builders import archive, xlsx

ANSWER = "We walked to the old mill and counted the birds on the way. " * 3
GRADESCOPE_LIST = """\
submission_11:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
submission_12:
  :submitters:
  - :name: Ann Lee
    :email: ann2@example.edu
"""
# For each layout, each file's path and the student whom it belongs to. The same number is the same person.
DOWNLOADS = {
    "brightspace": {
        "101-77 - Ann Lee - Dec 5, 2024 1149 AM - essay.txt": ("Ann Lee", 1),
        "101-77 - Ann Lee - Dec 6, 2024 905 PM - essay - final.txt": ("Ann Lee", 1),
        "102-77 - Ann Lee - Dec 5, 2024 1149 AM/essay.txt": ("Ann Lee", 2),
        "103-77 - Mary-Jo O'Neil - Dec 5, 2024 101 PM - a.txt": ("Mary-Jo O'Neil", 3),
    },
    "teams": {
        "Student Work/Submitted files/Al Wu/Essay 1/Version 1/essay.txt": ("Al Wu", 1),
        "Student Work/Submitted files/Al Wu/Essay 1/Version 2/essay.txt": ("Al Wu", 1),
        "Student Work/Submitted files/Bo Li/Essay 1/essay.txt": ("Bo Li", 2),
    },
    "schoology": {
        "Lee, Ann - 501/Revision 1 - On time/essay.txt": ("Ann Lee", 1),
        "Lee, Ann - 501/Revision 2 - Late/essay.txt": ("Ann Lee", 1),
        "Lee, Ann - 502/Revision 1 - On time/essay.txt": ("Ann Lee", 2),
    },
    "gradescope": {
        "export/submission_11/essay.txt": ("Ann Lee", 1),
        "export/submission_12/essay.txt": ("Ann Lee", 2),
        "export/submission_13/essay.txt": ("Submission 13", 3),
    },
    "canvas": {
        "LATE_anon_aB3xZ_901_essay.txt": ("anon aB3xZ", 1),
        "group2_42_902_essay.txt": ("group2", 2),
        "group2_41_905_plan.txt": ("group2", 2),
        "redteam_42_906_essay.txt": ("redteam", 4),
        "lee_ann42_question_7_903_essay.txt": ("leeann", 3),
        "leeann_42_904_essay.txt": ("leeann", 3),
    },
}
SYSTEM_FILES = {
    "brightspace": {"index.html": "<p>A list of the submissions</p>"},
    "gradescope": {"export/submission_metadata.yml": GRADESCOPE_LIST},
}


@pytest.mark.parametrize("is_unpacked", [False, True])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_file_goes_to_its_student_and_namesakes_stay_apart(layout, is_unpacked, tmp_path):
    expected = DOWNLOADS[layout]
    files = {path: path for path in expected} | SYSTEM_FILES.get(layout, {})
    download = tmp_path / "class"
    if is_unpacked:
        for path, text in files.items():
            (download / path).parent.mkdir(parents=True, exist_ok=True)
            (download / path).write_text(text)
    else:
        download.write_bytes(archive(files))
    documents = list(read_documents(download))
    assert {each.text: each.author for each in documents} == {path: name for path, (name, _) in expected.items()}
    pairs = {(each.author_id, expected[each.text][1]) for each in documents}
    assert len(pairs) == len({found for found, _ in pairs}) == len({person for _, person in pairs})


@pytest.mark.parametrize(
    ("header", "row", "name"),
    [
        ("Timestamp,First name,Last name,Describe a walk.", "1/2/2026,Ann,Lee", "Ann Lee"),
        ("Timestamp,Email Address,Describe a walk.", "1/2/2026,ann.lee@example.edu", "Ann Lee"),
        ("Timestamp,Email Address,Describe a walk.", "1/2/2026,s1234@example.edu", "s1234@example.edu"),
        ("Timestamp,What is your name?,Describe a walk.", "1/2/2026,Ann Lee", "Ann Lee"),
    ],
)
def test_a_form_names_its_students(read, header, row, name):
    [document] = read("form.csv", f"{header}\n{row},{ANSWER}\n")
    assert (document.author, document.text) == (name, ANSWER)


def test_anonymous_answers_are_not_one_student(read):
    rows = [
        ["Start time", "Email", "Name", "First walk?", "Second walk?"],
        *[["9:00", "anonymous", "", ANSWER, ANSWER]] * 2,
    ]
    first, second, third, fourth = (each.author_id for each in read("form.xlsx", xlsx(rows)))
    assert first == second != third == fourth


@pytest.mark.parametrize(("text", "author"), [("3", "1"), ("describe", "pup"), ("Describe a walk.", "PUPIL")])
def test_a_column_is_chosen_by_its_number_or_by_how_it_starts(read, text, author):
    table = f"Pupil,Teacher,Describe a walk.,Plan\nAnn,Mr Ray,{ANSWER},{ANSWER[::-1]}\n"
    [document] = read("form.csv", table, text_column=text, author_column=author)
    assert (document.author, document.text) == ("Ann", ANSWER)


def test_a_start_that_fits_two_columns_is_refused(read):
    [document] = read("form.csv", f"Name,Describe a walk,Describe a ride\nAnn,{ANSWER},{ANSWER}\n", text_column="Desc")
    assert "Several columns" in document.reason
