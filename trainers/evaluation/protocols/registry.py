"""The protocols, by the names that `lusr evaluate --protocol` takes."""

from collections.abc import Callable
from dataclasses import dataclass

from ...baselines.registry import Loader
from .boundaries import Boundaries
from .few_shot import FewShot, Robustness
from .joins import Joins
from .pan import Pan
from .selection import Selection
from .solvers import SolverLoader
from .stel import Stel
from .transfer import NearestNeighbours, Transfer
from .trial import Trial
from .verification import Verification


@dataclass(frozen=True)
class ProtocolKind:
    draw: Callable[[Selection], Trial]
    default_detector: str = "encoder"
    default_words: int | None = None
    loader: type[Loader] | type[SolverLoader] = Loader


# Few-shot texts are cut short by default, so that their length gives nothing away.
PROTOCOLS = {
    "few-shot": ProtocolKind(FewShot, default_words=100),
    "robustness": ProtocolKind(Robustness, default_words=100),
    "transfer": ProtocolKind(Transfer, default_detector="lusr"),
    "knn": ProtocolKind(NearestNeighbours),
    "verification": ProtocolKind(Verification),
    "stel": ProtocolKind(Stel),
    "pan": ProtocolKind(Pan, default_detector="changes", loader=SolverLoader),
    "boundaries": ProtocolKind(Boundaries, default_detector="changes", loader=SolverLoader),
    "joins": ProtocolKind(Joins, default_detector="changes", loader=SolverLoader),
}
