"""From a text's scored windows or sentences to its verdict."""

from collections.abc import Sequence
from dataclasses import replace

from ..results import SCORE_DECIMALS
from ..signals.interface import Passage
from ..text.screening import MIN_WORDS
from .calibration import Calibration, Thresholds
from .results import Detection, MarkedPassage, ScoredSentence, Verdict
from .sentence_runs import SentenceScale, joined, machine_stretches, windows_of
from .statistics import RunScale, document_score, high_stretches, word_count

# A text flagged for its mean is `mixed` when its machine-like windows hold at most this share of its words.
_MIXED_SHARE = 0.7
# Sentences are marked at the level of the best run. The weaker parts of a wholly generated text would pass for a
# person's there, so that verdict is tried first at this many times the threshold's distance from a typical human.
_WHOLE_TEXT_LEVEL = 1.25


class Judge:
    """A calibration at one rate. Each band's thresholds are worked out once."""

    def __init__(self, calibration: Calibration, false_alarm_rate: float | None = None) -> None:
        self._calibration = calibration
        self._rate = calibration.rate(false_alarm_rate)
        self._thresholds: dict[int, Thresholds] = {}
        self._unusual_window = calibration.bands[0].unusual
        references = sorted(calibration.bands[0].human)
        self._scale = calibration.run_scale or RunScale(typical=references[len(references) // 2], slope=0)
        self._at_own_rate = Judge(calibration) if self._rate < calibration.false_alarm_rate else None

    def judge(self, result: Detection, passages: Sequence[Passage]) -> Detection:
        """The result, with everything that its passages' scores decide."""
        scale = self._calibration.sentence_scale
        judged = self._judge_sentences(result, passages, scale) if scale else self._judge_windows(result, passages)
        # A stricter rate can withdraw a flag, but the evidence is still there.
        lenient = self._at_own_rate if judged.verdict is Verdict.NO_EVIDENCE else None
        if lenient and lenient.judge(result, passages).verdict is not Verdict.NO_EVIDENCE:
            return replace(judged, verdict=Verdict.INCONCLUSIVE)
        return judged

    def _by_mean(self, result: Detection, passages: Sequence[Passage], score: float, limits: Thresholds) -> Detection:
        """The result, short of a flag."""
        longer = (band.min_words - 1 for band in self._calibration.bands if band.min_words > limits.band.min_words)
        return replace(
            result,
            score=score,
            verdict=Verdict.INCONCLUSIVE if score > limits.unusual else Verdict.NO_EVIDENCE,
            threshold=limits.score,
            false_alarm_rate=self._rate,
            reference_humans=len(limits.references),
            reference_min_words=max(limits.band.min_words, MIN_WORDS),
            reference_max_words=next(longer, None),
            reference_humans_as_high=limits.humans_as_high(score),
            passages=tuple(replace(each, machine_like=each.score > self._unusual_window) for each in passages),
        )

    def _judge_sentences(self, result: Detection, sentences: Sequence[Passage], scale: SentenceScale) -> Detection:
        words, score = word_count(sentences), document_score(sentences)
        limits = self._thresholds_for(words)
        result = self._by_mean(result, [joined(result.text, window) for window in windows_of(sentences)], score, limits)
        result = replace(
            result, sentences=tuple(ScoredSentence(each.start, each.end, each.score) for each in sentences)
        )
        peak, best = score, range(len(sentences))
        if limits.run is not None:
            peak, best = scale.best_run(sentences)
            as_high = limits.runs_as_high(peak)
            result = replace(result, run_score=peak, run_threshold=limits.run, reference_runs_as_high=as_high)
        if peak <= limits.score:
            return result

        level = document_score(sentences[best.start : best.stop])
        lenient = min(level, scale.typical + _WHOLE_TEXT_LEVEL * (limits.score - scale.typical))
        machine_like = _words_in(sentences, machine_stretches(sentences, scale.typical, lenient))
        if score > limits.score and machine_like > _MIXED_SHARE * words:
            return replace(result, verdict=Verdict.LIKELY_MACHINE)
        return _mixed(result, sentences, machine_stretches(sentences, scale.typical, level) or [best])

    def _judge_windows(self, result: Detection, passages: Sequence[Passage]) -> Detection:
        words, score = word_count(passages), document_score(passages)
        limits = self._thresholds_for(words)
        result = self._by_mean(result, passages, score, limits)
        runs = self._scale.runs(passages, limits.band.longest_run)
        best_score, best = max(runs, key=lambda run: run[0])
        flagged: set[int] = set()
        if limits.run is not None:
            allowance, peak = self._scale.allowance(words), self._scale.peak(passages, limits.band.longest_run)
            result = replace(
                result,
                run_score=best_score,
                run_threshold=round(limits.run + allowance, SCORE_DECIMALS),
                reference_runs_as_high=limits.runs_as_high(peak),
            )
            high = (run for run_score, run in runs if round(run_score - allowance, SCORE_DECIMALS) > limits.run)
            flagged = {index for run in high for index in run}

        stretches = high_stretches(passages, document_score(passages[best.start : best.stop]), self._scale.typical)
        if score > limits.score:
            if _words_in(passages, stretches) > _MIXED_SHARE * words:
                return replace(result, verdict=Verdict.LIKELY_MACHINE)
            return _mixed(result, passages, stretches)
        stretches = [each for each in stretches if flagged.intersection(each)]
        return _mixed(result, passages, stretches) if flagged else result

    def _thresholds_for(self, words: int) -> Thresholds:
        start = self._calibration.band(words, self._rate).min_words
        if start not in self._thresholds:
            self._thresholds[start] = self._calibration.thresholds(words, self._rate)
        return self._thresholds[start]


def _words_in(passages: Sequence[Passage], stretches: Sequence[range]) -> int:
    return word_count(passages[index] for stretch in stretches for index in stretch)


def _mixed(result: Detection, passages: Sequence[Passage], stretches: Sequence[range]) -> Detection:
    parts = [passages[stretch.start : stretch.stop] for stretch in stretches]
    marked = tuple(MarkedPassage(part[0].start, part[-1].end, word_count(part)) for part in parts)
    share = sum(each.words for each in marked) / word_count(passages)
    return replace(result, verdict=Verdict.MIXED, marked=marked, marked_share=round(share, 3))
