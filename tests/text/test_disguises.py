import re
import textwrap

import pytest

from lusr_core import PreparedDocument
from lusr_core.text.citations import without_citations
from lusr_core.text.own_words import phrases_of

PLAIN = (
    "Last fall I helped my uncle clear the old allotment behind the mill. All of it was nettles, bottles and wire, "
    "and I'll admit that we nearly gave up. It took us until the holidays. Later we planted leeks, lettuce and a "
    "plum tree, which is still alive. Little else grew, but the soil is better now, and he says that is the point."
)


@pytest.mark.parametrize(
    ("disguised", "warning"),
    [
        (PLAIN.upper(), "words in capitals"),
        (" ".join(word[0].upper() + word[1:] for word in PLAIN.split()), "words in capitals"),
        (PLAIN.replace("l", "I"), f"{PLAIN.count('l')} look-alike letters"),
        (PLAIN.replace("l", "1"), f"{PLAIN.count('l')} look-alike letters"),
        (PLAIN.replace("o", "0"), f"{PLAIN.count('o')} look-alike letters"),
        (PLAIN.replace(", ", ",").replace(". ", "."), "Added 10 missing spaces"),
        *((PLAIN.replace(" ", blank), f"{PLAIN.count(' ')} hidden characters") for blank in "\u3164\uffa0\u2800\u200b"),
        (PLAIN.replace(" ", "\u3164", 2), "2 hidden characters"),
        (PLAIN.replace("e", "e\u3164"), "hidden characters"),
        (PLAIN.upper().replace(" ", "\u3164"), "words in capitals"),
    ],
    ids=range(13),
)
def test_a_disguise_is_undone_and_counted(disguised, warning):
    document = PreparedDocument(disguised)
    assert document.own.text == PLAIN
    assert warning in " ".join(document.warnings)


@pytest.mark.parametrize(
    "marker",
    [
        ":contentReference[oaicite:12]{index=12}",
        "\u200b:contentReference[oaicite:1]{index=1}",
        "\ue200cite\ue202turn0search2\ue202turn1news4\ue201",
        "citeturn0search2turn0search5",
        "\u30104:0\u2020notes.pdf\u3011",
        "[oai_citation:1\u2021Daily Post](https://example.org/a)",
        "[cite: 3, 4]",
    ],
)
@pytest.mark.parametrize("place", [". {} ", ".{} ", " {}. "])
def test_a_chatbots_markers_are_not_scored_and_get_a_warning(marker, place):
    document = PreparedDocument(PLAIN.replace(". ", place.format(marker)))
    assert document.own.text == PLAIN
    assert "4 citation markers" in document.warnings[-1]


@pytest.mark.parametrize(
    "citation",
    [
        *(" (Okafor, 2019, p. 41)", " (Lind & Meyer, 2021; Hsu et al., 2022a)", " (see van der Berg 2019: 4-5)"),
        *(" (World Health Organization [WHO], n.d.)", ' ("Old Soil," 2020)', " (Lind and Meyer 41-42)", " (Okafor)"),
        *(" (p. 7)", " (ibid.)", " [12]", "[1][2]", " [3, 5-7]", " (4)", "(Okafor, 2019)", " (example.org)"),
    ],
)
def test_citations_are_shown_and_not_scored(citation):
    cited = re.sub(r"\.(?= )", lambda stop: citation + stop[0], PLAIN)
    for text in (cited, textwrap.fill(cited, 33)):
        document = PreparedDocument(text)
        assert document.own.text == PLAIN
        assert [span.reason for span in document.own.left_out][:4] == ["citation"] * 4
    assert without_citations(cited) == document.own.text


@pytest.mark.parametrize(
    "sentence",
    [
        "We met on LinkedIn, and McIntyre used OpenAI's tool in World War II. Ian is ill.",
        "It was a slip.Then another,and no more.",
        "See www.example.com/a,b or main.py, a.txt, b.csv, i.e. the U.S.A., with 3.5 or 1,000 of them.",
        "The sign said DO NOT FEED THE DUCKS OR THE SWANS AT ANY TIME.",
        "I saw Jaws (1975) with my cousin (Maria). It is in (1) the box, or (2) the bag (Figure 2).",
        "The war (1939-1945) ended (May 1945), on [0, 1], with x\u00b2 and the agency (NASA).",
    ],
)
def test_ordinary_text_is_unchanged(sentence):
    document = PreparedDocument(f"{PLAIN} {sentence}")
    assert (document.own.text, document.warnings) == (f"{PLAIN} {sentence}", ())


def test_a_citation_leaves_the_comma_that_follows_it():
    assert PreparedDocument(PLAIN.replace("tree,", "tree (Okafor 41),")).own.text == PLAIN


def test_a_template_with_a_citation_is_left_out_whole():
    template = "Read the chapter (Okafor, 2019) and say what you think of it."
    repeated = set(phrases_of(PreparedDocument(template).own.text))
    assert PreparedDocument(f"{template} {PLAIN}", repeated=repeated).own.text == PLAIN


def test_every_word_of_a_roughened_text_is_scored(pytestconfig):
    text = (pytestconfig.rootpath / "tests/documents/misread/roughened.txt").read_text(encoding="utf-8")
    assert PreparedDocument(text).own.text.split() == text.split()
