"""The commands that train or measure. Each imports its models only when it runs."""

from collections.abc import Callable

from . import accounts, evaluate, finetune, hold_out, paraphrase, probe, sample_authors, sweep, train, whiten

FOR_USERS: list[Callable[..., None]] = [finetune.finetune]
FOR_RESEARCH: list[Callable[..., None]] = [
    train.train,
    sweep.sweep,
    hold_out.hold_out,
    whiten.whiten,
    accounts.fit_accounts,
    accounts.evaluate_accounts,
    evaluate.evaluate,
    probe.probe,
    sample_authors.sample_authors,
    paraphrase.paraphrase,
]
