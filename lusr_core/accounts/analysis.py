"""A corpus is scored once, and its posts then answer every question."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

from ..detect.detector import ZeroShotDetector
from ..detect.loading import fast_folder
from ..locations import SENTENCE_WEIGHTS
from ..models.hub import locate
from ..prepared import Texts
from .calibration import AccountCalibration
from .posts import Post, score_posts
from .results import Accounts, Share
from .share import estimate_shares
from .verdicts import judge_accounts


def weights_folder(model: str | Path | None, fast: bool) -> Path:
    folder = locate(model or SENTENCE_WEIGHTS)
    return fast_folder(folder) if fast else folder


class CorpusAnalyser:
    """Says which accounts are run by a model, and how much of a corpus is generated.

    Args:
        detector: It scores the posts. Its own calibration is not used.
        calibration: For accounts, made with the same weights.
    """

    def __init__(self, detector: ZeroShotDetector, calibration: AccountCalibration) -> None:
        calibration.check(detector.weights_hash)
        self.detector, self.calibration = detector, calibration

    @classmethod
    def of(cls, detector: ZeroShotDetector, folder: Path) -> Self:
        """For a `detector` that is loaded already, from this `folder`."""
        return cls(detector, AccountCalibration.of_weights(folder))

    @classmethod
    def from_pretrained(cls, model: str | Path | None = None, *, device: str | None = None, fast: bool = False) -> Self:
        """`model`, `device` and `fast` are as for `ZeroShotDetector.from_pretrained`."""
        folder = weights_folder(model, fast)
        return cls.of(ZeroShotDetector.from_pretrained(folder, device=device), folder)

    def score(self, texts: Texts, columns: Sequence[str] = ()) -> Iterator[Post]:
        """The slow step: a post for each of the `texts`, in order, which keeps these `columns` of its row."""
        return score_posts(self.detector.signal, texts, columns)

    def accounts(
        self,
        posts: Sequence[Post],
        *,
        false_alarm_rate: float | None = None,
        false_discovery_rate: float | None = None,
        date_column: str | None = None,
        reference: Sequence[Post] = (),
    ) -> Accounts:
        """A verdict for each author.

        Args:
            posts: From `score`.
            false_alarm_rate: The share of human accounts that may be flagged. By default 0.01.
            false_discovery_rate: The share of the flags that may be wrong, on average. Both rates then hold.
            date_column: Orders each account's posts. By default, they are taken in the order given.
            reference: Human posts of the same kind. If that kind reads as machine-like, a flag takes more.
        """
        return judge_accounts(
            posts,
            self.calibration,
            false_alarm_rate=false_alarm_rate,
            false_discovery_rate=false_discovery_rate,
            date_column=date_column,
            reference=reference,
        )

    def share(self, posts: Sequence[Post], reference: Sequence[Post] = ()) -> Share:
        """The generated share of the `posts`. A `reference`, of human posts of the same kind, narrows its interval."""
        return estimate_shares(posts, self.calibration, None, reference)[0]

    def shares(self, posts: Sequence[Post], by: str | None, reference: Sequence[Post] = ()) -> list[Share]:
        """As `share`, with the same `reference`, for the `posts` of each value of the column `by`, or of each month."""
        return estimate_shares(posts, self.calibration, by, reference)
