import errno
import os
import resource
import signal
import stat
import subprocess
import sys

import pytest

import wlgol
from wlgol import watch
from wlgol.formats import atomic
from wlgol.formats.atomic import replacing, write_atomically

SIGNALLED_WRITER = """
import os, sys
from wlgol.formats import atomic
path, number, drafts = sys.argv[1:]
if drafts == "named":
    atomic._open_unnamed = lambda folder: None
with atomic.replacing(path) as file:
    file.write(b"half")
    file.flush()
    os.kill(os.getpid(), int(number))
"""


@pytest.fixture
def named_drafts(monkeypatch):
    """As on a file system that has no unnamed files."""
    monkeypatch.setattr(atomic, "_open_unnamed", lambda folder: None)


def write_until_signalled(path, number, drafts):
    command = [sys.executable, "-c", SIGNALLED_WRITER, path, str(number.value), drafts]
    assert subprocess.run(command, check=False).returncode == -number


@pytest.fixture
def old(tmp_path):
    """A file that has to end the test as it began, with nothing left beside it."""
    path = tmp_path / "old.rle"
    path.write_text("o!")
    yield path
    assert (path.read_text(), list(tmp_path.iterdir())) == ("o!", [path])


@pytest.mark.parametrize("stop", [KeyboardInterrupt, watch.Cancelled])
def test_an_interrupted_write_leaves_the_old_file(old, stop, named_drafts):
    soup = wlgol.load("random:1000x1000")

    def stop_once_writing(_):
        if any(path != old and path.stat().st_size > 10_000 for path in old.parent.iterdir()):
            raise stop

    with pytest.raises(stop), watch.watching(stop_once_writing):
        wlgol.save(soup, old)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signal_leaves_no_draft(old, number):
    write_until_signalled(old, number, "unnamed")
    assert list(old.parent.iterdir()) == [old]


def test_the_next_write_removes_a_named_draft_that_a_kill_left(old):
    write_until_signalled(old, signal.SIGKILL, "named")
    assert len(list(old.parent.iterdir())) == 2
    write_atomically(old, b"o!")
    assert list(old.parent.iterdir()) == [old]


def test_a_draft_that_is_being_written_is_left_alone(tmp_path, named_drafts):
    with replacing(tmp_path / "first") as file:
        file.write(b"first")
        file.flush()
        atomic._remove_abandoned_drafts.cache_clear()
        write_atomically(tmp_path / "second", b"second")
    assert sorted(path.read_text() for path in tmp_path.iterdir()) == ["first", "second"]


def test_a_full_disk_leaves_the_old_file(old):
    soup = wlgol.load("random:200x200")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, before[1]))
    try:
        with pytest.raises(wlgol.PatternError, match=r"old\.rle: File too large"):
            wlgol.save(soup, old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write to anything
    with pytest.raises(PermissionError):
        write_atomically(old, b"new")


def test_links_and_permissions_are_kept(tmp_path):
    target, link = tmp_path / ("long" * 60), tmp_path / "link"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to(target.name)
    write_atomically(link, b"new")
    assert (link.is_symlink(), target.read_text()) == (True, "new")
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_new_file_follows_the_umask(tmp_path):
    (tmp_path / "plain").touch()
    write_atomically(tmp_path / "new", b"")
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "plain").stat().st_mode


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(tmp_path / "pipe", b"through")
        assert reader.read() == b"through"


def test_errors_name_the_target(tmp_path):
    with pytest.raises(FileNotFoundError) as caught:
        write_atomically(tmp_path / "missing" / "a", b"")
    assert caught.value.filename == str(tmp_path / "missing" / "a")


def failing(number):
    def fail(*_):
        raise OSError(number, os.strerror(number))

    return fail


def test_the_folder_is_synced_after_the_rename(tmp_path, monkeypatch):
    synced = []

    def record(descriptor):
        synced.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), (tmp_path / "a").exists()))

    monkeypatch.setattr(os, "fsync", record)
    write_atomically(tmp_path / "a", b"")
    assert synced == [(False, False), (True, True)]


def test_an_owner_that_a_container_does_not_map(tmp_path, monkeypatch):
    (tmp_path / "a").write_text("old")
    monkeypatch.setattr(os, "fchown", failing(errno.EINVAL))
    write_atomically(tmp_path / "a", b"new")
    assert (tmp_path / "a").read_text() == "new"


@pytest.fixture(params=["mounted", "in a read-only folder"])
def irreplaceable(request, monkeypatch):
    if request.param == "mounted":
        monkeypatch.setattr(os, "replace", failing(errno.EBUSY))
    else:
        monkeypatch.setattr(os, "access", lambda path, _: not os.path.isdir(path))


@pytest.mark.parametrize("new", [b"", b"n", b"new and longer"])
def test_a_file_that_cannot_be_replaced_is_overwritten(tmp_path, irreplaceable, new):
    path = tmp_path / "a"
    path.write_text("old")
    inode = path.stat().st_ino
    write_atomically(path, new)
    assert (path.read_bytes(), path.stat().st_ino, list(tmp_path.iterdir())) == (new, inode, [path])


def test_a_failure_leaves_a_file_that_cannot_be_replaced_whole(old, irreplaceable, monkeypatch):
    with pytest.raises(wlgol.LimitError):
        wlgol.save(wlgol.loads(f"{2**31}o!") | wlgol.loads(f"b{2**31}o!"), old)
    disk_full, inode = failing(errno.ENOSPC), old.stat().st_ino
    monkeypatch.setattr(os, "fsync", lambda file: os.fstat(file).st_ino == inode and disk_full())
    with pytest.raises(OSError, match="No space"):
        write_atomically(old, b"new and longer")
