"""Documents and support sets among the reference texts, by style or by meaning."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..classroom.shared_text import repeated_passages
from ..detect.calibration import Calibration
from ..detect.detector import ZeroShotDetector
from ..detect.results import Verdict
from ..documents import Document
from ..documents.writers import writer_keys
from ..errors import InputError
from ..groups.results import Membership
from ..groups.search import memberships
from ..match.detector import MIN_MATCH_WORDS, FewShotDetector
from ..match.support import SupportSet
from ..models.compiled import MeaningEncoder
from ..overlap.results import Overlap
from ..overlap.search import find_overlaps
from ..prepared import prepare
from ..progress import part, steps
from ..text.screening import MIN_WORDS
from ..text.windows import count_words
from ..writers.letter_habits import LetterHabits
from . import projection
from .map_reference import SEMANTIC, STYLE, MapReference
from .names import distinct_names

MAX_TEXTS = 2000
UPLOADED = "Your documents"

_EXCERPT_CHARACTERS = 200
_TOO_SHORT = f"It has under {MIN_WORDS} words."


@dataclass(frozen=True)
class Point:
    name: str
    set: str
    text: str = field(default="", repr=False)
    """Empty for a reference text."""
    author: str | None = None
    generator: str | None = None
    verdict: Verdict | None = None
    id: str | None = None
    """The document's whole id, which `name` can shorten."""
    group: int | None = None
    not_grouped_because: str | None = None

    @property
    def excerpt(self) -> str:
        return textwrap.shorten(self.text[: 2 * _EXCERPT_CHARACTERS], _EXCERPT_CHARACTERS, placeholder="\u2026")


@dataclass
class Collection:
    """One visitor's texts. Their semantic vectors are made when first asked for."""

    points: list[Point] = field(default_factory=list)
    vectors: dict[str, list[np.ndarray]] = field(default_factory=lambda: {STYLE: [], SEMANTIC: []})
    skipped: list[Document] = field(default_factory=list)
    overlaps: list[Overlap] = field(default_factory=list)
    repeated: list[tuple[str, int]] = field(default_factory=list)
    """Passages that many of the documents have, each with their number."""
    memberships: list[Membership] = field(default_factory=list)
    """One for each point."""

    def find_groups(self, habits: LetterHabits) -> None:
        """Among the points that are long enough, as `lusr cluster` does. Each point gets a membership."""
        indices = [index for index, point in enumerate(self.points) if count_words(point.text) >= MIN_WORDS]
        styles = np.array([self.vectors[STYLE][index] for index in indices])
        texts = [self.points[index].text for index in indices]
        found = dict(zip(indices, memberships(texts, styles, habits), strict=True))
        self.memberships = [found.get(n, Membership(id=n, reason=_TOO_SHORT)) for n in range(len(self.points))]
        self.points = [
            replace(point, group=own.cluster, not_grouped_because=own.reason)
            for point, own in zip(self.points, self.memberships, strict=True)
        ]


@dataclass(frozen=True)
class TextMap:
    points: list[Point]
    """The visitor's own come first."""
    vectors: np.ndarray
    coordinates: np.ndarray
    space: str
    method: str

    def neighbours(self, index: int, count: int = 5) -> list[tuple[int, float]]:
        """Indices and cosines. They come from the vectors, since a projection distorts distances.

        The visitor's own texts come first, since a reference text cannot be read.
        """
        cosines = np.clip(self.vectors @ self.vectors[index], -1, 1)
        nearest = [other for other in np.argsort(-cosines, kind="stable").tolist() if other != index]
        own = [other for other in nearest if self.points[other].text][:count]
        references = [other for other in nearest if not self.points[other].text][: count - len(own)]
        return [(other, float(cosines[other])) for other in own + references]

    def with_umap(self) -> "TextMap":
        if len(self.points) < projection.FEWEST_FOR_UMAP:
            return self
        coordinates = projection.umap(self.vectors, self.coordinates.shape[1])
        return TextMap(self.points, self.vectors, coordinates, self.space, "UMAP")


class Mapper:
    """Holds nothing of any visitor's."""

    def __init__(self, matcher: FewShotDetector, detector: ZeroShotDetector, reference: MapReference) -> None:
        self._matcher, self._detector, self._reference = matcher, detector, reference

    def has_reference(self, space: str) -> bool:
        """Vectors from other style weights would be in another space."""
        return space == SEMANTIC or self._reference.record.style_weights_hash == self._matcher.weights_hash

    def collect(
        self,
        documents: Sequence[Document],
        sets: Sequence[SupportSet],
        *,
        prompt: str | None = None,
        false_alarm_rate: float | None = None,
        calibration: Calibration | None = None,
    ) -> Collection:
        """Each document gets the verdict that it gets alone. The settings are those of `Examiner.examine_many`."""
        if len(documents) + sum(len(support.texts) for support in sets) > MAX_TEXTS:
            raise InputError(f"A map can hold at most {MAX_TEXTS:,} of your texts.")
        collection, prepared = Collection(), list(prepare(documents, prompt))
        detector = self._detector.with_calibration(calibration) if calibration else self._detector
        names = distinct_names(documents)
        # As one list, which a Space scores on a borrowed GPU.
        results = detector.score_many(prepared, false_alarm_rate=false_alarm_rate)
        for done, (given, name, result) in enumerate(zip(prepared, names, steps(results, len(names)), strict=True), 1):
            document = given.screened(MIN_MATCH_WORDS)
            if document.reason:
                collection.skipped.append(document)
                continue
            generator = str(document.fields.get("generator") or "") or None
            point = Point(name, UPLOADED, document.text, document.author, generator, result.verdict, str(document.id))
            collection.points.append(point)
            with part(done / len(names), done / len(names)):
                collection.vectors[STYLE].append(self._matcher.encoder.encode([given])[0])
        named = [replace(document, id=name) for document, name in zip(documents, names, strict=True)]
        with part(1, 1):
            collection.overlaps = find_overlaps(named, prompt=prompt, writers=writer_keys(documents))
        collection.repeated = repeated_passages(prepared)
        for support in map(self._matcher.refresh, sets):
            collection.points += [Point(str(known.id), support.name, known.text) for known in support.texts]
            collection.vectors[STYLE] += list(support.vectors)
        return collection

    def draw(self, collection: Collection, space: str, dimensions: int) -> TextMap:
        """By PCA, which is ready at once."""
        own = collection.vectors[space]
        new = collection.points[len(own) :]
        own += steps((self._semantic.encode([point.text])[0] for point in new), len(new))
        points, rows = list(collection.points), list(own)
        if self.has_reference(space):
            rows += list(self._reference.vectors[space])
            points += [
                Point(point.source, f"Reference: {point.label}", generator=point.generator)
                for point in self._reference.record.points
            ]
        if not points:
            raise InputError("The reference texts were embedded by other style weights. Add documents to see a map.")
        vectors = np.stack(rows)
        return TextMap(points, vectors, projection.pca(vectors, dimensions), space, "PCA")

    @cached_property
    def _semantic(self) -> MeaningEncoder:
        return MeaningEncoder.open(self._reference.record.semantic_model)
