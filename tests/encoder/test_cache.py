import os
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lusr_core.models import cache
from lusr_core.models.cache import CacheEntry, cache_key

KEY = "a" * 24


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv(cache.CACHE_VARIABLE, str(tmp_path / "cache"))
    return tmp_path / "cache"


class Builder:
    calls = 0

    def __call__(self):
        self.calls += 1
        time.sleep(0.02)
        return {"one": b"first" * 20, "two": b"second"}


def test_readers_that_start_together_build_once():
    build = Builder()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: CacheEntry(KEY, build).read("two"), range(4))) == {b"second"}
    assert build.calls == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda entry: (entry / "two").write_bytes(b"secund"),
        lambda entry: (entry / "two").unlink(),
        lambda entry: (entry / "index.json").write_text("{"),
        lambda entry: (entry / "index.json").write_text('{"format": "lusr-cache-entry", "format_version": 99}'),
    ],
    ids=["one byte", "a lost part", "a cut index", "a later version"],
)
def test_a_damaged_entry_is_built_again_and_kept(folder, damage):
    build = Builder()
    CacheEntry(KEY, build).read("one")
    damage(folder / f"compiled-{KEY}")
    assert [CacheEntry(KEY, build).read("two") for _ in range(2)] == [b"second"] * 2
    assert build.calls == 2


def test_a_full_disk_leaves_no_entry_and_costs_only_a_warning(folder, monkeypatch, capsys):
    def write(path, content, write=Path.write_bytes):
        if path.name == "two":
            raise OSError(28, "No space left on device")
        write(path, content)

    monkeypatch.setattr(Path, "write_bytes", write)
    entry = CacheEntry(KEY, build := Builder())
    assert (entry.read("two"), entry.read("one")[:5], build.calls) == (b"second", b"first", 1)
    assert not list(folder.glob("compiled-*"))
    assert "No space left" in capsys.readouterr().err


def test_a_cache_that_cannot_be_written_is_still_read(monkeypatch):
    CacheEntry(KEY, build := Builder()).read("one")

    def refuse(*_, **__):
        raise PermissionError(30, "Read-only file system")

    for name in ("utime", "mkdir", "open"):  # file permissions would not stop root
        monkeypatch.setattr(os, name, refuse)
    assert (CacheEntry(KEY, build).read("two"), build.calls) == (b"second", 1)
    assert (CacheEntry("b" * 24, build).read("two"), build.calls) == (b"second", 2)


def test_the_entry_used_longest_ago_makes_room_and_other_files_stay(folder, monkeypatch):
    (folder / "compiled-notes").mkdir(parents=True)
    (folder / "compiled-notes" / "mine").write_bytes(bytes(10_000))
    for age, letter in enumerate("ab"):
        CacheEntry(letter * 24, Builder()).read("one")
        os.utime(folder / f"compiled-{letter * 24}", (age, age))
    size = sum(file.stat().st_size for file in (folder / f"compiled-{KEY}").iterdir())
    monkeypatch.setattr(cache, "MAX_CACHE_BYTES", 2 * size)
    for letter in "ac":
        CacheEntry(letter * 24, Builder()).read("one")
    assert sorted(each.name[9] for each in folder.glob("compiled-*")) == ["a", "c", "n"]


def test_a_key_follows_contents_and_not_places(tmp_path):
    def key(place, content, *facts):
        (tmp_path / place).mkdir(exist_ok=True)
        (tmp_path / place / "weights").write_bytes(content)
        return cache_key([tmp_path / place / "weights"], *facts)

    content = bytes(100_000)
    assert key("here", content) == key("there", content)
    assert len({key("here", content), key("here", content[:-1] + b"1"), key("here", content, "another CPU")}) == 3
