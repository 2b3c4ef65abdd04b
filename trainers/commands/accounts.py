"""`lusr fit-accounts` and `lusr evaluate-accounts`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from lusr_core.cli.options import Device, Fast, Model
from lusr_core.cli.output import print_json_rows, print_table, warn

Authors = Annotated[Path | None, typer.Option(metavar="FOLDER", help="Corpora of authors. Only one split is read.")]
Cache = Annotated[Path, typer.Option(help="Where the posts' scores are kept for the next run.")]

_CACHE = Path("runs/posts")
_WORDS_OF_A_SOURCE, _WORDS_OF_A_MINOR_SOURCE = 25_000, 5_000


def fit_accounts(
    corpus: Annotated[list[Path], typer.Argument(help="Labelled corpora that the detector was not trained on.")],
    minor: Annotated[
        list[Path] | None, typer.Option(help="More such corpora, of whose sources a fifth as much is read.")
    ] = None,
    authors: Authors = None,
    model: Model = None,
    fast: Fast = False,
    device: Device = None,
    cache: Cache = _CACHE,
) -> None:
    """Calibrate `lusr accounts` and `lusr share` for a detector, in its own folder."""
    from lusr_core.accounts.analysis import weights_folder
    from lusr_core.accounts.calibration import AccountCalibration
    from lusr_core.detect.loading import load_signal
    from lusr_core.models.weight_folders import ACCOUNTS_FILE

    from ..data.posts import read_known_writers, read_writers
    from ..evaluation.post_cache import cached_posts
    from ..methods.account_calibration import draw_accounts, fit_calibration

    folder = weights_folder(model, fast)
    AccountCalibration.output(folder / ACCOUNTS_FILE).check()
    signal = load_signal(folder, device)
    main = read_writers(corpus) | (read_known_writers(authors, "validation") if authors else {})
    drawn = [
        *draw_accounts(main, _WORDS_OF_A_SOURCE),
        *draw_accounts(read_writers(minor or ()), _WORDS_OF_A_MINOR_SOURCE),
    ]
    posts = cached_posts(signal, (text for account in drawn for text in account.texts), cache)
    calibration = fit_calibration(drawn, posts, signal.fingerprint)
    calibration.save(folder / ACCOUNTS_FILE)
    warn(f"Wrote {folder / ACCOUNTS_FILE}, from {calibration.writers:,} writers of {calibration.populations} sources.")


def evaluate_accounts(
    corpus: Annotated[list[Path], typer.Argument(help="Labelled corpora that took no part in training or fitting.")],
    people: Annotated[
        list[Path] | None, typer.Option(help="Corpora of which only the human writers are read, for false alarms.")
    ] = None,
    authors: Authors = None,
    share_words: Annotated[int, typer.Option(min=50, help="The length of the mixtures' texts.")] = 60,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a row.")] = False,
    model: Model = None,
    fast: Fast = False,
    device: Device = None,
    cache: Cache = _CACHE,
) -> None:
    """Measure `lusr accounts` and `lusr share`."""
    from lusr_core.accounts.analysis import CorpusAnalyser

    from ..data.posts import read_known_writers, read_writers
    from ..evaluation.accounts import account_rates
    from ..evaluation.post_cache import cached_posts
    from ..evaluation.share import share_rows, share_trials

    analyser = CorpusAnalyser.from_pretrained(model, device=device, fast=fast)
    score, show = (
        partial(cached_posts, analyser.detector.signal, cache=cache),
        print_json_rows if as_json else print_table,
    )
    sources = read_writers(corpus)
    others = read_writers(people or ()) | (read_known_writers(authors, "test") if authors else {})
    named = {name: own for name, own in others.items() if not own[0].is_machine and any(each.texts[1:] for each in own)}
    show(list(account_rates(analyser, sources | named, score)))
    show(list(share_rows(share_trials(analyser, sources, score, share_words))))
