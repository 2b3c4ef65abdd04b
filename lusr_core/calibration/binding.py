"""Which calibration a model takes, and the check that it was made for that model's weights."""

from pathlib import Path
from typing import Protocol, TypeVar

from ..errors import CalibrationError
from ..storage import StoredModel

CALIBRATION_FILE = "calibration.json"


class BoundToWeights(Protocol):
    @property
    def weights_hash(self) -> str: ...


Stored = TypeVar("Stored", bound=StoredModel)
Bound = TypeVar("Bound", bound=BoundToWeights)


def load_calibration(kind: type[Stored], folder: Path, chosen: str | Path | None) -> Stored | None:
    """The chosen file, or else the one beside the weights, if there is one."""
    if chosen is None and not (folder / CALIBRATION_FILE).is_file():
        return None
    return kind.load(folder / CALIBRATION_FILE if chosen is None else chosen)


def bound_calibration(calibration: Bound | None, weights_hash: str, command: str = "lusr calibrate") -> Bound:
    """The calibration, if there is one and it fits. `command` is what would make one."""
    if calibration is None:
        raise CalibrationError(f"These weights have no calibration. Run `{command}` on human texts first.")
    if calibration.weights_hash != weights_hash:
        raise CalibrationError(
            f"The calibration was made for other weights ({calibration.weights_hash}, not {weights_hash}), "
            f"and must be refitted. Run `{command} TEXTS --out FILE` on the human texts that it was made from."
        )
    return calibration
