"""A draft, its rewording, and other sentences on its subject. A language model wrote them all."""

from tests.documents.builders import docx_of, run

DRAFT = [
    "Our town shut the old swimming pool last spring because the roof was leaking.",
    "The council says fixing it would cost two million, and nobody knows where that number came from.",
    "My little brother learned to swim there on Saturday mornings.",
    "Now the closest pool is forty minutes away on a bus that hardly ever comes.",
    "Lots of old people used the warm water for their bad knees and backs.",
    "I think the council should ask a second builder for a price before they knock it down.",
]
REWORDED = [
    "Last spring, a leaking roof led our town to close its ageing swimming pool.",
    "According to the council, repairs would run to two million, though the source of that figure remains unclear.",
    "It was there that my younger brother spent his Saturday mornings learning to swim.",
    "Today, reaching the nearest pool takes forty minutes on an infrequent bus.",
    "Many elderly residents relied on the heated water to ease their aching knees and backs.",
    "Before demolishing the building, the council ought to seek a quote from another contractor.",
]
ADDED = [
    "Public swimming pools are among the few places where every generation of a community meets on equal terms.",
    "Studies of drowning show that lessons in early childhood greatly reduce the risk of accidents in open water.",
    "Councils under financial pressure often treat leisure as a luxury, overlooking its role in preventive health.",
    "Partnerships with schools and charities can spread the running costs of such facilities more widely.",
]


def tracked(kind, text, author="Ann Lee"):
    return f'<w:{kind} w:author="{author}">{run(text)}</w:{kind}>'


def tracked_essay(author="Ann Lee"):
    """`DRAFT`, with its first sentence reworded and one sentence added."""
    first = tracked("del", DRAFT[0], author) + tracked("ins", REWORDED[0], author)
    rest = run(" " + " ".join(DRAFT[1:])) + tracked("ins", " " + ADDED[1], author)
    return docx_of(f"<w:p>{first}{rest}</w:p>")
