"""The manual's links lead somewhere, its Python examples run, and what it calls public is documented."""

import inspect
import re
from pathlib import Path

import pytest

import lusr_core
from tests.promise.offer import IN_THE_MANUAL, resolve
from tests.synthetic import prose

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES += [ROOT / name / "README.md" for name in ("lusr_core", "tests", "trainers")]
PAGES += sorted([*ROOT.glob("assets/weights/**/README.md"), *ROOT.glob("corpora/*/README.md")])
PUBLIC = [*(f"lusr_core.{name}" for name in lusr_core.__all__), *IN_THE_MANUAL]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_to_a_file_and_a_heading(page):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    assert broken == []


def test_the_python_examples_run_in_order(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("assets").symlink_to(ROOT / "assets")
    Path("old_essays").mkdir()
    for seed in range(19):
        Path(f"old_essays/{seed}.txt").write_text(prose("human", seed))
    names = {}
    for example in re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8")):
        exec(example, names)
    assert names["match"].nearest == "chatty"
    assert names["found"].changes == names["changes"]
    assert all(Path(file).is_file() for file in ("reports/class.html", "school.json"))


def undescribed(thing, docstring):
    """What a docstring leaves out: all of it, or the names of some parameters."""
    if not docstring:
        return ["everything"]
    parameters = inspect.signature(thing).parameters if inspect.isfunction(thing) else ()
    return [name for name in parameters if name not in ("self", "cls") and not re.search(rf"\b{name}\b", docstring)]


@pytest.mark.parametrize("path", PUBLIC)
def test_a_public_name_has_docstrings_that_name_every_parameter(path):
    thing = resolve(path)
    if inspect.isfunction(thing):
        gaps = {path: undescribed(thing, thing.__doc__)}
    else:
        # A dataclass without a docstring is given its signature for one, and writes its own constructor.
        written = None if (thing.__doc__ or "").startswith(f"{thing.__name__}(") else thing.__doc__
        has_constructor = "def __init__" in inspect.getsource(thing)
        gaps = {path: undescribed(thing.__init__ if has_constructor else None, written)}
        for name, member in vars(thing).items():
            function = inspect.unwrap(getattr(member, "fget", None) or getattr(member, "func", member))
            if inspect.isfunction(function) and not name.startswith("_"):
                gaps[name] = undescribed(function, function.__doc__)
    assert {name: missing for name, missing in gaps.items() if missing} == {}
