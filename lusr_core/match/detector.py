"""Few-shot detection: cosine to the centroid of each support set (LUSR paper, section 3.2)."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from ..documents.document import Document
from ..errors import InputError
from ..locations import STYLE_WEIGHTS
from ..models.batching import encoding_groups
from ..models.compiled import CompiledEncoder
from ..models.config import Precision
from ..models.hub import locate
from ..models.pool import EncoderPool
from ..models.publishing import Publishable
from ..models.style_vectors import style_vectors
from ..models.weight_folders import FEW_SHOT_PARTS, weight_folder
from ..prepared import Text, Texts, prepare
from ..progress import steps
from ..results import SCORE_DECIMALS
from ..text.windows import count_words
from .declining import DECLINING_FILE, Declining
from .reference_humans import REFERENCE_FILE, ReferenceHumans
from .results import Likeness, Match, Neighbour
from .support import SupportSet, SupportText, pack_vectors

if TYPE_CHECKING:
    from ..models.torch.style_encoder import StyleEncoder

MIN_MATCH_WORDS = 10
ENCODER_NOTICE = (
    "The reference texts are of many genres, and texts of one genre or subject resemble each other. "
    "To judge a similarity, also compare other people's texts of the same kind."
)

_CLOSEST_TEXTS = 3
_EXCERPT_CHARACTERS = 280
# The most of the reference texts that may be as similar.
_WEAK_SHARE, _CLEAR_SHARE = 0.05, 0.01

Support = Sequence[SupportSet] | SupportSet | Mapping[str, Texts]


class FewShotDetector(Publishable):
    """Says which set of known texts a text most resembles. It holds no sets itself, so one can serve many people.

    Args:
        encoder: Gives each text its style vector.
        reference: Vectors of unrelated people's texts, which put a similarity in proportion.
        declining: The threshold below which no set is near enough. It is used while it fits the encoder.
    """

    def __init__(
        self,
        encoder: "StyleEncoder | CompiledEncoder",
        reference: ReferenceHumans | None = None,
        declining: Declining | None = None,
    ) -> None:
        self.encoder = encoder
        self.reference = reference
        self.declining = declining

    @classmethod
    def from_pretrained(
        cls,
        name_or_folder: str | Path | None = None,
        *,
        device: str | None = None,
        precision: Precision | None = None,
        encoders: EncoderPool | None = None,
    ) -> Self:
        """Load a detector.

        Args:
            name_or_folder: A hub name or a folder of weights. By default, the shipped style weights.
            device: "cuda", "mps" or "cpu". By default, CUDA if present, or else the CPU.
            precision: "fp32", "bf16" or "fp16". By default, the fastest on that device.
            encoders: Shares the encoder with other models. Its device and precision then apply.
        """
        source = STYLE_WEIGHTS if name_or_folder is None else name_or_folder
        encoder, folder = (encoders or EncoderPool(device, precision)).fastest(source), locate(source)
        detector = cls(encoder)
        if (folder / REFERENCE_FILE).is_file():
            detector.reference = ReferenceHumans.load(folder, encoder.dimensions, encoder.weights_hash)
        if (folder / DECLINING_FILE).is_file():
            detector.declining = Declining.load(folder / DECLINING_FILE)
        return detector

    def save_pretrained(self, folder: str | Path) -> None:
        """Write the encoder and any reference vectors to `folder`, for `from_pretrained`."""
        with weight_folder(folder, *FEW_SHOT_PARTS).writing() as new:
            self.encoder.save_pretrained(new)
            if self.reference:
                self.reference.save(new)
            if self.declining:
                self.declining.save(new / DECLINING_FILE)

    @property
    def weights_hash(self) -> str:
        """The encoder's hash, which a support set must share for its vectors to be used."""
        return self.encoder.weights_hash

    def build_support(
        self,
        name: str,
        texts: Texts = (),
        *,
        saved: Sequence[SupportSet] = (),
        on_skip: Callable[[Document], None] | None = None,
    ) -> SupportSet:
        """Embed known texts as a support set.

        Args:
            name: What results call the set.
            texts: Strings or documents.
            saved: Earlier sets, whose texts join the new one.
            on_skip: Gets each text that cannot be used. Without it, such a text is an error.
        """
        if not name.strip():
            raise InputError("A support set needs a name.")
        kept = [known for earlier in saved for known in earlier.texts]
        vectors = [vector for earlier in saved for vector in self.refresh(earlier).vectors]
        for document, vector in steps(self._embed(texts), length_hint(texts)):
            if vector is not None:
                kept.append(SupportText(id=document.id, text=document.text))
                vectors.append(vector)
            elif on_skip:
                on_skip(document)
            else:
                raise InputError(f"Text {document.id} of the set '{name}' cannot be used. {document.reason}")
        if not kept:
            raise InputError(f"The set '{name}' needs at least one English text of {MIN_MATCH_WORDS} words or more.")
        packed = pack_vectors(np.stack(vectors))
        return SupportSet(name=name.strip(), weights_hash=self.weights_hash, texts=kept, packed_vectors=packed)

    def load_support(self, path: str | Path) -> SupportSet:
        """The set that was saved at `path`, ready for these weights."""
        return self.refresh(SupportSet.load(path))

    def refresh(self, support: SupportSet) -> SupportSet:
        """The `support` set as these weights see it: its texts are embedded again if other weights made it."""
        return self._refreshed(support, self.weights_hash)

    def match(self, text: Text, support: Support) -> Match:
        """Match one `text`, a string or a document, against `support`, as `match_many` does."""
        return next(self.match_many([text], support))

    def match_many(self, texts: Texts, support: Support) -> Iterator[Match]:
        """One result a text, in order.

        Args:
            texts: Strings or documents, as a list or a stream.
            support: Support sets, or a mapping from names to known texts.
        """
        if isinstance(support, Mapping):
            sets = [self.build_support(name, known) for name, known in support.items()]
        else:
            given, weights_hash = [support] if isinstance(support, SupportSet) else support, self.weights_hash
            sets = [self._refreshed(known, weights_hash) for known in given]
        fits = self.declining and self.declining.weights_hash == self.weights_hash
        prototypes = _Prototypes(sets, self.reference, self.declining if fits else None)
        return (prototypes.compare(document, vector) for document, vector in self._embed(texts))

    def _refreshed(self, support: SupportSet, weights_hash: str) -> SupportSet:
        if support.weights_hash == weights_hash and support.vectors.shape[1] == self.encoder.dimensions:
            return support
        packed = pack_vectors(self.encoder.encode([known.text for known in support.texts]))
        return support.model_copy(update={"weights_hash": weights_hash, "packed_vectors": packed})

    def _embed(self, texts: Texts) -> Iterator[tuple[Document, np.ndarray | None]]:
        screened = ((prepared, prepared.screened(MIN_MATCH_WORDS)) for prepared in prepare(texts))
        for group in encoding_groups(screened, self.encoder):
            usable = [each.own_alone if each.own.left_out else each for each, own in group if not own.reason]
            vectors = iter(style_vectors(self.encoder, usable))
            for _, document in group:
                yield document, None if document.reason else next(vectors)


class _Prototypes:
    def __init__(
        self, sets: Sequence[SupportSet], reference: ReferenceHumans | None, declining: Declining | None
    ) -> None:
        self.declining = declining
        self.words = [sum(count_words(known.text) for known in support.texts) for support in sets]
        self.names = [support.name for support in sets]
        if not sets:
            raise InputError("Matching needs at least one support set of known texts.")
        if len(set(self.names)) < len(sets):
            raise InputError(f"Each support set needs its own name; these are: {', '.join(self.names)}.")
        means = np.stack([support.vectors.mean(axis=0) for support in sets])
        self.centroids = means / np.linalg.norm(means, axis=1, keepdims=True)
        self.vectors = np.concatenate([support.vectors for support in sets])
        self.members = [(support.name, known) for support in sets for known in support.texts]
        self.human_cosines = self.centroids @ reference.vectors.T if reference else None

    def compare(self, document: Document, vector: np.ndarray | None) -> Match:
        result = Match(
            id=document.id,
            author=document.author,
            reason=document.reason,
            text=document.text,
            warnings=document.warnings,
        )
        if vector is None:
            return result
        similarities = dict(zip(self.names, _cosines(self.centroids, vector), strict=True))
        nearest = max(similarities, key=similarities.__getitem__)
        ranked = sorted(zip(_cosines(self.vectors, vector), self.members, strict=True), key=lambda pair: -pair[0])
        closest = tuple(
            Neighbour(name, known.id, cosine, textwrap.shorten(known.text, _EXCERPT_CHARACTERS, placeholder="\u2026"))
            for cosine, (name, known) in ranked[:_CLOSEST_TEXTS]
        )
        is_typical = True
        if self.declining:
            words = np.array([(count_words(document.text), known) for known in self.words])
            declined = bool(self.declining.is_too_far(self.centroids @ vector, words).all())
            is_typical = self.declining.scale.distances(self.centroids @ vector, words)[self.names.index(nearest)] <= 0
            result = replace(result, declined=declined, decline_rate=self.declining.rate)
        if self.human_cosines is not None:
            counts = (self.human_cosines >= (self.centroids @ vector)[:, None]).sum(axis=1).tolist()
            as_similar, total = dict(zip(self.names, counts, strict=True)), self.human_cosines.shape[1]
            # Each set is one more chance for an unrelated text to stand out.
            chance = len(self.names) * as_similar[nearest] / total
            likeness = Likeness.ORDINARY if result.declined else _likeness(chance, is_typical)
            result = replace(result, reference_humans=total, reference_humans_as_similar=as_similar, likeness=likeness)
        return replace(result, score=similarities[nearest], nearest=nearest, similarities=similarities, closest=closest)


def _likeness(chance: float, is_typical: bool) -> Likeness:
    """A shared genre alone can beat the reference texts, so a clear one is also as near as a set's own typical text."""
    if chance <= _CLEAR_SHARE and is_typical:
        return Likeness.CLEAR
    return Likeness.WEAK if chance <= _WEAK_SHARE else Likeness.ORDINARY


def _cosines(rows: np.ndarray, vector: np.ndarray) -> list[float]:
    return [round(cosine, SCORE_DECIMALS) for cosine in np.clip(rows @ vector, -1, 1).tolist()]
