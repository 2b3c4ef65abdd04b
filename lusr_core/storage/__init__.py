"""How LUSR writes: versioned JSON files, and outputs that replace only what it wrote and no one has changed."""

from .models import StoredModel, describe_invalid, write_atomically
from .outputs import OutputFile, OutputFolder

__all__ = ["OutputFile", "OutputFolder", "StoredModel", "describe_invalid", "write_atomically"]
