import json

import pytest

from lusr_core import read_documents
from lusr_core.documents.submissions import has_lasting_id, is_group_work
from lusr_core.documents.writers import writer_keys
from lusr_core.overlap.search import find_overlaps

from .builders import archive
from .test_misread import read as read_sample


@pytest.mark.parametrize(
    ("name", "authors"),
    [
        ("saved-pages.zip", [None] * 3),
        ("moodle-forum.csv", ["Ann Lee", "Bo Tran", "Cy Diaz", "Ann Lee"]),
        ("student-folders.zip", ["Ann Lee", "Ann Lee", "Bo Tran", "Cy Diaz"]),
    ],
)
def test_the_samples_students(name, authors):
    assert [each.author for each in read_sample(name)] == authors


@pytest.mark.parametrize(
    ("path", "name", "identifier"),
    [
        ("शर्माराहुल_123_4567_essay.txt", "शर्माराहुल", "123"),
        ("van_der_berg_LATE_123_4567_essay_12_345_b.txt", "van_der_berg", "123"),
        ("_123_4567_essay.txt", "Student 123", "123"),
        ("123_question_45_678_essay.txt", "Student 123", "123"),
        ("team_red_123_4567_essay.txt", "team_red", "group team_red"),
        ("group_2_123_4567_essay.txt", "group_2", "group group_2"),
        ("Default group_assignsubmission_file/essay.txt", "Default group", "group Default group"),
        ("lab_report_12_1105_ann.txt", None, None),
        ("my_summer_2024_1105_ann.txt", None, None),
        ("2024_11_1105_ann.txt", None, None),
    ],
)
def test_a_files_name_gives_its_student(read, path, name, identifier):
    [document] = read("class.zip", archive({path: "Words"}))
    assert (document.author, document.author_id) == (name, identifier)
    assert is_group_work(document) == (name is not None and not has_lasting_id(document))


@pytest.mark.parametrize("is_unpacked", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {"9B/Lee, Ann/pool.txt": "Lee, Ann", "9B/Lee, Ann/old/pool.txt": "Lee, Ann", "9B/Tran, Bo/a.txt": "Tran, Bo"},
        {"alee/draft.txt": "alee", "alee/final.txt": "alee", "btran/final.txt": "btran"},
        dict.fromkeys(["Period 1/a.txt", "Period 1/b.txt", "Period 2/a.txt"]),
        dict.fromkeys(["Cold War/a.txt", "Cold War/b.txt", "Civil Rights/a.txt", "Civil Rights/b.txt"]),
        dict.fromkeys(["Ancient Rome/Ann Lee.txt", "Ancient Rome/Bo Tran.txt", "Ancient Egypt/Cy Diaz.txt"]),
        dict.fromkeys(["human/a.txt", "human/b.txt", "machine/a.txt"]),
    ],
)
def test_only_folders_by_student_name_a_student(files, is_unpacked, tmp_path):
    download = tmp_path / "download"
    if not is_unpacked:
        download.write_bytes(archive({path: path for path in files}))
    for path in files if is_unpacked else ():
        (download / path).parent.mkdir(parents=True, exist_ok=True)
        (download / path).write_text(path)
    assert {each.text: each.author for each in read_documents(download)} == files


def test_a_saved_pages_scripts_are_no_submissions(read):
    documents = read("a.zip", archive({"Ann.html": "<p>Essay</p>", "Ann_files/app.js": "let a = 1;"}))
    assert [each.text for each in documents] == ["Essay"]


def test_a_forum_in_json_names_its_students(read):
    [post] = read("forum.json", json.dumps([[{"userid": 4, "userfullname": "Ann Lee", "message": "<p>Hello</p>"}]]))
    assert (post.author, post.author_id, post.text) == ("Ann Lee", "4", "Hello")


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("table-answers-class.zip", {(0, 1)}),
        ("saved-pages.zip", {(0, 1)}),
        ("moodle-forum.csv", set()),
        ("student-folders.zip", set()),
    ],
)
def test_only_two_students_with_one_text_are_a_pair(name, pairs):
    documents = read_sample(name)
    found = enumerate(find_overlaps(documents, writers=writer_keys(documents)))
    assert {(index, match.index) for index, own in found for match in own.matches if match.index > index} == pairs
