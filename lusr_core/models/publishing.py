"""Upload a model's weights to the Hugging Face Hub."""

import tempfile
from pathlib import Path

from ..errors import LusrError
from ..storage.ownership import LIST_FILE

# Left from earlier weights in the repository, these would be taken for part of the new ones.
_STALE = ["fusion.json", "ngrams.json", "reference.json", "calibration.json", "backbone/*"]
_CARD = """---
library_name: lusr
language: en
license: other
---

# {kind}

Load these weights with LUSR:

```python
from lusr_core import {kind}

model = {kind}.from_pretrained("{name}")
```

LUSR's shipped weights, and any that were trained from them, are for research and non-commercial use.
"""


class Publishable:
    def save_pretrained(self, folder: str | Path) -> None:
        raise NotImplementedError

    def push_to_hub(self, repo_id: str, *, private: bool = True, token: str | None = None) -> str:
        """Upload what `save_pretrained` writes, and return the repository's address. `from_pretrained` loads it.

        Args:
            repo_id: Such as "user/name". The repository is made if it does not exist.
            private: Whether a new repository is hidden from other people.
            token: A Hub token that may write. By default, the one that `hf auth login` saved.
        """
        from huggingface_hub import HfApi

        hub = HfApi(token=token)
        with tempfile.TemporaryDirectory() as scratch:
            self.save_pretrained(scratch)
            (Path(scratch) / LIST_FILE).unlink()
            try:
                made = hub.create_repo(repo_id, private=private, exist_ok=True)
                if "README.md" not in hub.list_repo_files(made.repo_id):
                    card = _CARD.format(kind=type(self).__name__, name=made.repo_id)
                    (Path(scratch) / "README.md").write_text(card, encoding="utf-8")
                hub.upload_folder(repo_id=made.repo_id, folder_path=scratch, delete_patterns=_STALE)
            # The hub client passes on the errors of whichever HTTP library it uses.
            except Exception as error:
                raise LusrError(f"The weights could not be uploaded to {repo_id}: {error}") from error
        return str(made)
