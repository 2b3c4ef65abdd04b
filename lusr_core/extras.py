"""The packages that a plain install leaves out, and the error that says how to get them."""

from importlib.util import find_spec

from .errors import LusrError

_EXTRAS = {
    **dict.fromkeys(("torch", "transformers", "peft", "accelerate", "sentence_transformers"), "train"),
    "pyarrow": "parquet",
    "ray": "ray",
}
# run.py installs an extra when a command ends with its status.
_STATUSES = {"train": 3, "parquet": 4, "ray": 5}


class MissingExtraError(LusrError):
    def __init__(self, package: str) -> None:
        super().__init__(package)
        self.package, self.status = package, _STATUSES[_EXTRAS[package]]

    def __str__(self) -> str:
        extra = _EXTRAS[self.package]
        return f'This needs {self.package}, from the {extra} extra. In LUSR\'s folder, run: pip install ".[{extra}]"'


def require(package: str) -> None:
    if find_spec(package) is None:
        raise MissingExtraError(package)


def explained(error: Exception) -> Exception:
    """The error that names the extra, if this one comes of importing its package."""
    package = error.name if isinstance(error, ModuleNotFoundError) else None
    return MissingExtraError(package) if package in _EXTRAS else error
