"""Adapt the n-gram experts to a user's labelled texts, by adding one more expert that is fitted on them."""

import random
from collections.abc import Sequence

import numpy as np
from sklearn.metrics import roc_auc_score

from lusr_core.errors import InputError
from lusr_core.signals.ngram_experts import NgramExperts
from lusr_core.text.windows import group_sentences

from ..data.own_labels import Labelled, split_by_group
from ..data.surface_habits import vary
from ..settings.sentences import ExpertSettings
from .ngrams import Examples, count_windows, fit_expert

_FOLDS = 3
_VOTES = (0, 2, 1, 0.5, 0.25)
"""The weights that are tried for the new expert, beside 1 for the old ones."""
_LOW_RATES = 0.1
_EXPERT = ExpertSettings(family="current", smoothing=5)


def adapt_experts(experts: NgramExperts, texts: Sequence[Labelled]) -> tuple[NgramExperts, float]:
    """The adapted experts, and the new expert's vote, which cross-validation chooses. It is 0 if none helps."""
    folds = split_by_group(texts, [1] * _FOLDS)
    if any(len({text.is_machine for text in fold}) < 2 for fold in folds):
        raise InputError("Too few writers or groups have each label. A writer's or a group's texts stay together.")
    sides = [[_examples(experts, fold, is_machine) for is_machine in (False, True)] for fold in folds]
    fitted, held_out = [], []
    for place, own in enumerate(sides):
        others = [text for index, fold in enumerate(folds) if index != place for text in fold]
        people, machines = (_examples(experts, others, is_machine, varied=True) for is_machine in (False, True))
        fitted.append(fit_expert(people, machines, _EXPERT, 0))
        held_out += [side.counts @ fitted[-1] for side in own]
    human = np.concatenate(held_out[::2])
    centre, spread = human.mean(), max(human.std(), 1e-9)
    new = (np.concatenate(held_out) - centre) / spread
    old = np.concatenate([experts.window_evidence(side.counts).max(axis=1) for own in sides for side in own])
    labels = np.concatenate([np.full(len(scores), place % 2) for place, scores in enumerate(held_out)])
    # Of equals, the first: none if none is needed, or else the strongest, since a tagger will dilute it.
    vote = max(_VOTES, key=lambda vote: roc_auc_score(labels, old + vote * new, max_fpr=_LOW_RATES))
    return experts.joined(np.mean(fitted, axis=0) / spread, -centre / spread, vote), vote


def _examples(experts: NgramExperts, texts: Sequence[Labelled], is_machine: bool, varied: bool = False) -> Examples:
    generator, windows = random.Random(0), []
    chosen = [text.document.own_sentences for text in texts if text.is_machine == is_machine]
    for sentences in chosen:
        groups = group_sentences([sentence.words for sentence in sentences])
        for group in groups:
            window = [sentences[index].text for index in group]
            windows.append((vary(window, generator) if varied else window, 1 / len(groups) / len(chosen), ""))
    return count_windows(windows, experts.config.orders, experts.config.bits)
