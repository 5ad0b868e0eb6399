import os
import time

import pytest

from eligo.core import cache

LONGER_THAN_A_TICK = 0.03


@pytest.fixture
def read(tmp_path):
    """Gives the content of a file through a note, which is written already, and whether the file was read for it."""
    (file := tmp_path / "file").write_text("whole")
    time.sleep(LONGER_THAN_A_TICK)

    def read():
        reads = []
        return cache.noted(tmp_path / "note", [file], lambda: reads.append(1) or file.read_text()), bool(reads)

    assert read() == ("whole", True)
    return read


def test_a_file_that_has_not_changed_is_not_read_again(read):
    assert read() == ("whole", False)


def test_a_change_that_leaves_the_size_and_time_is_noticed(read, tmp_path):
    before = (file := tmp_path / "file").stat()
    file.write_text("other")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert read() == ("other", True)


def test_a_note_holds_until_the_machine_restarts(read, tmp_path, monkeypatch):
    (tmp_path / "boot").write_text("another")
    monkeypatch.setattr(cache, "_BOOT_ID", tmp_path / "boot")
    assert read() == ("whole", True)


def test_a_note_holds_for_a_day(read, monkeypatch):
    later = time.time() + 25 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert read() == ("whole", True)


@pytest.mark.parametrize("damage", [lambda note: note.replace(b"whole", b"other"), lambda _: b"", lambda _: b"\xff"])
def test_a_damaged_note_is_not_believed(read, tmp_path, damage):
    (tmp_path / "note").write_bytes(damage((tmp_path / "note").read_bytes()))
    assert read() == ("whole", True)


def test_a_kept_value_is_made_once_and_again_when_damaged(tmp_path):
    made = []

    def value():
        return cache.kept(tmp_path / "value", lambda: made.append(1) or {"a": (1, 2)}, dict[str, tuple[int, ...]])

    assert (value(), value(), made) == ({"a": (1, 2)}, {"a": (1, 2)}, [1])
    (file,) = tmp_path.rglob("*.msgpack")
    file.write_bytes(file.read_bytes()[:-1])
    assert (value(), made) == ({"a": (1, 2)}, [1, 1])


def test_a_value_is_made_where_the_cache_cannot_be_written(tmp_path):
    (tmp_path / "a-file").touch()
    assert cache.kept(tmp_path / "a-file" / "value", lambda: [1], list[int]) == [1]
