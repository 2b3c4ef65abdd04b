"""What a run leaves beside its weights, for the model card."""

from typing import Any

from ..storage import StoredModel

TRAINING_FILE = "training.json"


class TrainingRecord(StoredModel):
    FORMAT = "lusr-training-record"

    recipe: dict[str, Any]
    hardware: str
    minutes: float
    steps: int
    best_step: int
    validation: list[dict[str, float]]
    sources: dict[str, int]
