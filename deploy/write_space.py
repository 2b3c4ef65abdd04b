"""Write a folder that is ready to upload as a Hugging Face Space: `python deploy/write_space.py FOLDER`.

It needs only the standard library.
"""

import json
import re
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

_COPIED = ["app.py", "LICENSE", "assets", "lusr_core", "pages", "trainers"]
_MARK = "lusr-space.json"
# The releases that ZeroGPU runs.
_PYTHON, _TORCH_BELOW = "3.12", "2.12"
# The Hub refuses binary files that are committed directly.
_ATTRIBUTES = "*.safetensors filter=lfs diff=lfs merge=lfs -text\n"


def write_space(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()) and not (folder / _MARK).is_file():
        sys.exit(f"{folder} holds other files. Give a new folder.")
    if any(folder.resolve().is_relative_to(ROOT / name) for name in _COPIED):
        sys.exit(f"{folder} is inside what would be copied. Give another folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).write_text(json.dumps({"format": "lusr-space", "format_version": 1}) + "\n")
    for name in _COPIED:
        if (ROOT / name).is_dir():
            shutil.rmtree(folder / name, ignore_errors=True)
            shutil.copytree(
                ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__", ".*", "unfinished")
            )
        else:
            shutil.copy(ROOT / name, folder)
    requirements = (ROOT / "requirements.txt").read_text().split()
    limited = [f"{each},<{_TORCH_BELOW}" if each.startswith("torch>") else each for each in requirements]
    (folder / "requirements.txt").write_text("\n".join([*limited, "spaces"]) + "\n")
    (folder / ".gitattributes").write_text(_ATTRIBUTES)
    card = (ROOT / "deploy" / "space_card.md").read_text(encoding="utf-8")
    filled = card.format(python=_PYTHON, gradio=_oldest_gradio(requirements), backbones=json.dumps(_backbones()))
    (folder / "README.md").write_text(filled, encoding="utf-8")


def _oldest_gradio(requirements: list[str]) -> str:
    """A Space installs exactly one release."""
    (lowest,) = re.findall(r"^gradio>=([\d.]+)", "\n".join(requirements), re.MULTILINE)
    return ".".join([*lowest.split("."), "0"][:3])


def _backbones() -> list[str]:
    configs = (path for name in ("encoder", "tagger") for path in ROOT.glob(f"assets/weights/*/{name}.json"))
    return sorted({json.loads(path.read_bytes())["backbone"] for path in configs})


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    write_space(Path(sys.argv[1]))
    print("Wrote the Space. Create it on ZeroGPU, and then upload it:")
    print("hf repos create USER/SPACE --repo-type space --space-sdk gradio --flavor zero-a10g")
    print(f"hf upload USER/SPACE {sys.argv[1]} . --repo-type space")
