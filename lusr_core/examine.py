"""The owner of the models: it loads each once, and takes a text through all that are asked for."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from .attribution.families import FamilyMatch, FamilyPrototypes, nearest_families
from .attribution.same_author import SAME_AUTHOR_FILE, SameAuthor, SameAuthorCalibration, same_author
from .calibration.binding import load_calibration
from .changes.calibration import ChangeCalibration
from .changes.detector import StyleChangeDetector
from .changes.results import StyleChanges
from .classroom.check import ClassCheck
from .classroom.earlier_work import EarlierWork
from .classroom.shared_text import class_repetition
from .detect.calibration import Calibration
from .detect.calibration_summary import CalibrationSummary
from .detect.detector import ZeroShotDetector
from .detect.results import Detection
from .detect.shipped import shipped_folder
from .documents.document import Document
from .drafts.comparison import compare_drafts
from .drafts.tracing import DraftTracer
from .drafts.versions import all_versions
from .errors import InputError
from .examination import Examination
from .locations import CHANGE_WEIGHTS, SENTENCE_WEIGHTS, STYLE_WEIGHTS
from .match.detector import FewShotDetector, Support
from .models.hub import locate
from .models.pool import LOADING, EncoderPool
from .pipeline import Question, examined
from .prepared import Text, Texts, prepare
from .progress import each_within, part, steps
from .writers.baseline import WriterBaseline

if TYPE_CHECKING:
    from .explore.text_map import Mapper

Model = TypeVar("Model")


class Examiner:
    """Loads each model when it is first needed, and identical weights only once. Many threads can share one.

    Each model is a folder, a hub name or a loaded model. By default, it is the shipped one.

    Args:
        model: The zero-shot detector.
        calibration: A file to use in place of the calibration in the detector's folder.
        style_model: The weights that compare styles. By default, the encoder of `model` if one is given and has one.
        change_model: The style-change detector.
        device: "cuda", "mps" or "cpu". By default, CUDA if present, or else the CPU.
    """

    def __init__(
        self,
        model: str | Path | ZeroShotDetector | None = None,
        *,
        calibration: str | Path | None = None,
        style_model: str | Path | FewShotDetector | None = None,
        change_model: str | Path | StyleChangeDetector | None = None,
        device: str | None = None,
    ) -> None:
        if calibration and isinstance(model, ZeroShotDetector):
            raise InputError("A loaded detector brings its own calibration. Use its `with_calibration` for another.")
        self._model, self._style_model, self._change_model = model, style_model, change_model
        self._calibration_file, self._device = calibration, device
        self._encoders = EncoderPool(device)
        self._loaded: dict[str, Any] = {}
        self._summarised: tuple[Calibration, CalibrationSummary] | None = None

    @property
    def detector(self) -> ZeroShotDetector:
        """The zero-shot detector."""
        return self._once("detector", self._load_detector)

    @property
    def matcher(self) -> FewShotDetector:
        """The few-shot detector, which also builds support sets."""
        return self._once("matcher", self._load_matcher)

    @property
    def change_detector(self) -> StyleChangeDetector:
        """The style-change detector."""
        return self._once("change_detector", self._load_change_detector)

    @property
    def writer_baseline(self) -> WriterBaseline:
        """The comparison with a writer's earlier work. It always reads with the shipped style weights."""
        return self._once("baseline", self._load_baseline)

    @property
    def mapper(self) -> "Mapper":
        """Places texts on a map by their style or their meaning."""
        from .explore.map_reference import MapReference
        from .explore.text_map import Mapper  # it brings scikit-learn, which takes seconds to import

        return self._once("mapper", lambda: Mapper(self.matcher, self.detector, MapReference.load()))

    @property
    def family_prototypes(self) -> FamilyPrototypes:
        """The prototypes behind `nearest_families`, with their measured accuracy."""
        return self._once("families", FamilyPrototypes.load)

    @property
    def same_author_calibration(self) -> SameAuthorCalibration:
        """The calibration behind `same_author`, with its measured error rates."""
        return SameAuthorCalibration.load(SAME_AUTHOR_FILE)

    @property
    def weights(self) -> Path:
        """The folder of the detector's weights and their measurements. For a loaded detector, the shipped one."""
        if not isinstance(self._model, ZeroShotDetector | None):
            return locate(self._model)
        is_loaded = self._model is not None
        return (shipped_folder(self.stored_calibration().weights_hash) if is_loaded else None) or SENTENCE_WEIGHTS

    def stored_calibration(self) -> Calibration:
        """The detector's calibration, for display. It is read from its file, so no model has to load."""
        if isinstance(self._model, ZeroShotDetector):
            return self._model.checked_calibration()
        folder = locate(self._model or SENTENCE_WEIGHTS)
        stored = load_calibration(Calibration, folder, self._calibration_file)
        return stored or self.detector.checked_calibration()

    def stored_change_calibration(self) -> ChangeCalibration:
        """As `stored_calibration`, for style changes."""
        if isinstance(self._change_model, StyleChangeDetector):
            return self._change_model.checked_calibration()
        stored = load_calibration(ChangeCalibration, locate(self._change_model or CHANGE_WEIGHTS), None)
        return stored or self.change_detector.checked_calibration()

    def examine(self, text: Text, **options: Any) -> Examination:
        """Examine one `text`, a string or a document, with the `options` of `examine_many`."""
        return next(self.examine_many([text], **options))

    def examine_many(
        self,
        texts: Texts,
        *,
        detect: bool = True,
        changes: bool = True,
        support: Support | None = None,
        known: Texts | None = None,
        earlier: Iterable[Document] | None = None,
        prompt: str | None = None,
        false_alarm_rate: float | None = None,
        calibration: Calibration | None = None,
        boundary_rate: float | None = None,
        boundary_rates: Sequence[float] = (),
    ) -> Iterator[Examination]:
        """One examination a text, in order. Each text is prepared once, and only the models that are needed load.

        Args:
            texts: Strings or documents, as a list or a stream.
            detect: Whether to judge if each text is machine-written.
            changes: Whether to look for style changes.
            support: Support sets to match against, or a mapping from names to known texts.
            known: One writer's earlier work, to compare every text with.
            earlier: A class's earlier work. The texts are taken as that class's, and paired with it by student.
            prompt: The assignment's prompt. Words copied from it are not judged, or compared with earlier work.
            false_alarm_rate: The share of human texts that may be flagged. By default, the calibration's own.
            calibration: Judges in place of the detector's own, for this call alone.
            boundary_rate: The share of one-author texts that may get a boundary. By default, the calibration's own.
            boundary_rates: More such shares. The boundaries are marked at each, and each segment gets a verdict.
        """
        if known is not None and earlier is not None:
            raise InputError("`known` is for one writer, and `earlier` for a class. Give one of them.")
        if boundary_rates and not changes:
            raise InputError("`boundary_rates` needs `changes`.")
        questions: dict[str, Question] = {}
        judged_by: dict[str, Any] = {}
        if detect or boundary_rates:
            detector = self.judging_by(calibration)
            judged_by["calibration"] = self._summary(detector.checked_calibration())
        if detect:
            questions["detection"] = partial(detector.score_many, false_alarm_rate=false_alarm_rate)
        if changes:
            questions["changes"] = partial(self.change_detector.detect_many, false_alarm_rate=boundary_rate)
        if support is not None:
            questions["match"] = partial(self.matcher.match_many, support=support)
        if known is not None:
            questions["baseline"] = partial(self.writer_baseline.compare_many, known=prepare(known, prompt))
        elif earlier is not None:
            work = EarlierWork(self.writer_baseline, earlier)
            questions["baseline"] = lambda own: work.compare(list(own), prompt, class_repetition(own, prompt).template)
        if "baseline" in questions:
            judged_by["baseline_calibration"] = self.writer_baseline.calibration
        prepared, is_list = prepare(texts, prompt), isinstance(texts, Collection) or earlier is not None
        examinations = examined(list(prepared) if is_list else prepared, questions, **judged_by)
        if not boundary_rates:
            return examinations
        self.change_detector.checked_calibration(min(boundary_rates))
        share = len(questions) / (len(questions) + 1)

        def with_segments(examination: Examination) -> Examination:
            assert examination.changes
            marked, latest = {}, examination.changes
            for rate in boundary_rates:  # from the rate before, whose hands hold while the boundaries do
                marked[rate] = latest = self.change_detector.at_rate(latest, rate)
            readable = [marking for marking in marked.values() if not marking.reason]
            with part(share, 1):
                verdicts = segment_verdicts(detector, readable, false_alarm_rate=false_alarm_rate, prompt=prompt)
            return replace(examination, changes_at=marked, segments=verdicts)

        return map(with_segments, each_within(partial(part, 0, share), examinations))

    def nearest_families(self, texts: Texts, *, prompt: str | None = None) -> Iterator[FamilyMatch]:
        """The family of generators that each of the `texts` is nearest. `prompt` is as elsewhere."""
        return nearest_families(texts, self.writer_baseline, self.family_prototypes, prompt=prompt)

    def same_author(self, first: Text | Texts, second: Text | Texts) -> SameAuthor:
        """Weigh whether `first` and `second`, each a text or several, share an author."""
        return same_author(first, second, self.writer_baseline, self.same_author_calibration)

    def examine_drafts(
        self,
        versions: Texts | Text,
        *,
        prompt: str | None = None,
        false_alarm_rate: float | None = None,
        calibration: Calibration | None = None,
    ) -> Examination:
        """The last of the `versions`, which come oldest first, with its verdict and its `drafts`.

        A Word file with tracked changes brings its own draft. `prompt`, `false_alarm_rate` and `calibration` are as
        for `examine_many`.
        """
        prepared, detector = all_versions(list(prepare(versions, prompt))), self.judging_by(calibration)
        judged_by = self._summary(detector.checked_calibration(false_alarm_rate))
        found = compare_drafts(prepared, self._once("tracer", DraftTracer), detector, false_alarm_rate)
        return Examination(prepared[-1], found.versions[-1], calibration=judged_by, drafts=found)

    def check_class(
        self,
        documents: Iterable[Document],
        *,
        earlier: Sequence[Document] = (),
        calibration: Calibration | None = None,
        **options: Any,
    ) -> ClassCheck:
        """A check of a whole class, which leaves out the text that its students share.

        Args:
            documents: The submissions.
            earlier: The class's earlier work, to compare each student with, and to search for shared passages.
            calibration: Judges in place of the detector's own, for this class alone.
            options: `false_alarm_rate`, `prompt`, `leave_out_repeated` and `assignment`, as for `ClassCheck`.
        """
        work = EarlierWork(self.writer_baseline, earlier, may_be_unreadable=True) if earlier else None
        return ClassCheck(self.judging_by(calibration), documents, earlier=work, **options)

    def judging_by(self, calibration: Calibration | None) -> ZeroShotDetector:
        """The detector, with this `calibration` in place of its own if one is given."""
        return self.detector.with_calibration(calibration) if calibration else self.detector

    def _summary(self, calibration: Calibration) -> CalibrationSummary:
        """The last is kept, since hashing a calibration can take longer than scoring a text."""
        last = self._summarised
        if not last or last[0] is not calibration:
            last = self._summarised = calibration, CalibrationSummary.of(calibration)
        return last[1]

    def _once(self, name: str, load: Callable[[], Model]) -> Model:
        if name not in self._loaded:
            with LOADING:
                if name not in self._loaded:
                    self._loaded[name] = load()
        return self._loaded[name]

    def _load_detector(self) -> ZeroShotDetector:
        if isinstance(self._model, ZeroShotDetector):
            return self._model
        return ZeroShotDetector.from_pretrained(self._model, calibration=self._calibration_file, device=self._device)

    def _load_matcher(self) -> FewShotDetector:
        if isinstance(self._style_model, FewShotDetector):
            return self._style_model
        # A detector of the user's own compares as `lusr match --model` does, unless its signal has no encoder.
        if self._model and not self._style_model and (encoder := getattr(self.detector.signal, "encoder", None)):
            return FewShotDetector(encoder)
        return FewShotDetector.from_pretrained(self._style_model, encoders=self._encoders)

    def _load_baseline(self) -> WriterBaseline:
        return WriterBaseline.from_pretrained(encoder=self._encoders.fastest(STYLE_WEIGHTS))

    def _load_change_detector(self) -> StyleChangeDetector:
        if isinstance(self._change_model, StyleChangeDetector):
            return self._change_model
        return StyleChangeDetector.from_pretrained(self._change_model, encoders=self._encoders)


def segment_verdicts(
    detector: ZeroShotDetector, markings: Iterable[StyleChanges], **options: Any
) -> dict[range, Detection]:
    """For every segment that one text has under any of several thresholds. `options` are those of `score_many`."""
    segments = {
        segment: Document(marking.id, marking.text_of(segment)) for marking in markings for segment in marking.segments
    }
    return dict(zip(segments, steps(detector.score_many(segments.values(), **options), len(segments)), strict=True))
