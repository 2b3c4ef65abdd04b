"""The torch originals of compiled weights, which load only if a caller asks for them."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

Model = TypeVar("Model")


class Deferred(Generic[Model]):
    """`state` gives something that differs once the model has been trained, edited or moved."""

    def __init__(self, load: Callable[[], Model], state: Callable[[Model], object]) -> None:
        self._load, self._state = load, state
        self._loaded: Model | None = None
        self._as_loaded: object = None
        self._lock = threading.Lock()

    def get(self) -> Model:
        with self._lock:
            if self._loaded is None:
                loaded = self._load()
                self._as_loaded, self._loaded = self._state(loaded), loaded
            return self._loaded

    @property
    def changed(self) -> bool:
        """Whether the compiled copy no longer stands for the model."""
        return self._loaded is not None and self._state(self._loaded) != self._as_loaded
