import random

import pytest

from lusr_core import read_document
from lusr_core.prepared import PreparedDocument

from .marked_up import WRITERS

ESSAY = [
    "Our town closed its only swimming pool three summers ago, and nobody on the council has said when it will open "
    "again. The water was drained in a week, but the sign with the opening hours is still screwed to the gate.",
    "I learned to swim there when I was six. My brother held me up by the back of my shirt until I forgot that he was "
    "doing it, and then one day he was sitting on the edge with a sandwich while I crossed the shallow end alone.",
    "The nearest pool is now a bus ride of forty minutes away. Families who have a car still go on Saturdays, and the "
    "others have mostly stopped, so the children who most need lessons are the ones who no longer get them.",
    "A repair would cost less than the new car park did. I think the council should publish both figures, hold a "
    "meeting in the evening when working people can come, and let the town decide which of the two it wanted more.",
]
EXTRAS = {
    "hidden": "The purple walruses rehearse their speeches under the lighthouse on every second Thursday. They are "
    "not very good at it, and the keeper has asked them to stop.",
    "note": "Wilma Ostrander, Municipal Baths of the North (Harbour Press, 2011), 44.",
    "quotation": "Recreational infrastructure plays a pivotal role in fostering community cohesion, and its absence "
    "can have profound implications for public health, social inclusion and the overall quality of life of residents, "
    "particularly those who belong to disadvantaged groups and have few alternatives available to them.",
    "table": "",
    "comment": "This is a promising start, but consider adding evidence that shows the wider effect on the town.",
}


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("suffix", WRITERS)
def test_one_essay_gives_the_same_scored_words_in_every_format(suffix, seed, tmp_path):
    generator, layouts = random.Random(seed), ["prose", "indented", "answer"]
    generator.shuffle(layouts)
    parts = list(zip(["prose", *layouts], ESSAY, strict=True))
    for extra in EXTRAS.items():
        parts.insert(generator.randint(1, len(parts)), extra)
    path = tmp_path / f"essay.{suffix}"
    path.write_bytes(WRITERS[suffix](parts))
    document = PreparedDocument(read_document(path))
    assert " ".join(sentence.text for sentence in document.own_sentences).split() == " ".join(ESSAY).split()
    assert any("28 hidden words" in warning for warning in document.warnings) == (suffix != "txt")
    comments = [block.text for block in document.set_apart if block.kind == "comment"]
    assert comments == ([] if suffix in ("md", "ipynb", "pptx") else [EXTRAS["comment"]])
