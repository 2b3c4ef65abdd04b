import pytest

from lusr_core.classroom.masking import MASK, NameMask
from lusr_core.documents import Document


def hidden(text, author, file="essay.txt", **more):
    documents = [Document(file, text, author, **more), Document("other.txt", "Nothing here.", "libo")]
    return NameMask(documents).text(text).replace(MASK, "#")


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        ("Will Ash", "Will Ash\nI will go. Ash, W.", "#### ###\nI will go. ###, W."),
        ("Will Ash", "ASH, WILL wrote it with will ash today", "###, #### wrote it with #### ### today"),
        ("Will Ash", "sincerely, will.", "sincerely, ####."),
        ("Will Ash", "I asked Bo Li about bo li and Lima.", "I asked ## ## about ## ## and Lima."),
        ("Don Reed", "I don't know Don.", "I don't know ###."),
        ("oneilzoe", "Zo\u00eb O'Neil\nBy Zoe\u0308.", "### #'####\nBy ####."),
        ("ashwill", "By Will J. Ash", "By #### #. ###"),
        ("tanakaaiko", "Tanaka 1", "###### 1"),
        ("tanakaaiko", "Sincerely, Aiko", "Sincerely, ####"),
        ("tanakaaiko", "name: aiko tanaka, in a tan coat", "name: #### ######, in a tan coat"),
        ("tanakaaiko", "Write to at77@school.edu or AikoTanaka.", "Write to ####@######.### or ##########."),
        ("tanakaaiko", "Tanaka is at example.org/atanaka now", "###### is at example.org/####### now"),
        ("tanakaaiko", "By Ai\u200bko and T\u0430naka.", "By ##### and ######."),
        ("smithjohn", "I told john that it is so.", "I told #### that it is so."),
        ("garcialopezmaria", "so lopez and maria said", "so ##### and ##### said"),
        ("nakamurawill", "Will said that he will go.", "#### said that he will go."),
        ("stewartjason", "Art is what a son has on a stew.", "Art is what a son has on a stew."),
        ("theronmartin", "The art in the tin. In the end.", "The art in the tin. In the end."),
        ("Participant 4021", "Each participant had 4021 or 12.", "Each participant had #### or 12."),
        ("\u7530\u4e2d \u611b\u5b50", "By \u7530\u4e2d\u3055\u3093.", "By ####."),
    ],
)
def test_every_part_of_a_name_is_masked_and_nothing_moves(author, text, expected):
    assert hidden(text, author) == expected


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("Aiko_Tanaka_final.docx", "My final essay, by aiko. Tanaka 2", "My final essay, by ####. ###### 2"),
        ("Aiko Tanaka.zip/essay.docx", "Essay by TANAKA", "Essay by ######"),
        ("aikotanaka-essay.txt", "Thanks from Aiko.", "Thanks from ####."),
        ("MarkBrown2.docx", "Mark is mark brown, in a brown hat.", "#### is #### #####, in a brown hat."),
        ("Water.txt", "Water is wet, as water is. We drink water and water plants.", None),
    ],
)
def test_a_file_without_a_student_may_be_named_after_one(file, text, expected):
    assert hidden(text, None, file) == (expected or text)


def test_the_subject_of_a_class_s_files_is_no_name():
    text = "Macbeth kills the king, says Okoro."
    play = "Macbeth is a play in which Macbeth dies."
    mask = NameMask(Document(f"{name} Macbeth.docx", play) for name in ("Okoro", "Ito", "Haddad"))
    assert mask.text(text) == text.replace("Okoro", MASK * 5)


def test_a_name_on_every_file_of_a_zip_is_no_subject():
    text = "Mark Brown\nA brown dog left a mark."
    mask = NameMask(Document(f"Mark Brown.zip/{n}.txt", text) for n in range(5))
    assert mask.text(text).replace(MASK, "#") == "#### #####\nA brown dog left a mark."


def test_a_student_s_number_is_masked_but_not_a_small_one():
    assert hidden("Id 40417, page 12", "Al Day 12", author_id="40417") == "Id #####, page 12"


def test_a_student_s_own_page_masks_only_classmates():
    text = "Aiko Tanaka (aiko@school.edu) thanks Aiko Brown (brown@school.edu) and priya for the brown hat."
    own, *others = (Document("essay.txt", text, name) for name in ("tanakaaiko", "brownaiko", "Priya Nair"))
    assert NameMask([own, *others]).for_the_writer([own]).text(text).replace(MASK, "#") == (
        "Aiko Tanaka (aiko@school.edu) thanks #### ##### (#####@######.###) and ##### for the brown hat."
    )
