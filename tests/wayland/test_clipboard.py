import random
import signal
import zlib

import pytest

from tests.wayland.driver import Probe
from wlgol.events import ButtonPressed, FileDropped, Pasted, TransferFailed
from wlgol.wayland.clipboard import local_path
from wlgol.wayland.transfer import MAX_BYTES

LONG = random.Random(1).randbytes(5 << 20)  # many times what a pipe holds


def answer(probe):
    return probe.next(Pasted, FileDropped, TransferFailed)


def paste(probe):
    probe.take()
    probe.do("window.paste()")
    return answer(probe)


def copy(sway, probe, expression):
    sway.input.press("ctrl+c")
    probe.take()
    probe.do(f"window.copy({expression})")
    probe.take()


def drop(sway, probe, mime_type, data):
    source = Probe(sway)  # on the right
    source.take()
    sway.input.move(900, 300)
    sway.input.button("left", True)
    source.next(ButtonPressed)
    source.do(f"drag = start_drag(window, {mime_type!r}, {data!r})")
    source.take()
    for x in (800, 300, 200):
        sway.input.move(x, 300)
    probe.take()
    sway.input.button("left", False)
    return source


def test_paste_from_another_program(sway, probe):
    assert paste(probe) == TransferFailed("The clipboard is empty")
    sway.copy("bo$2bo$3o! é".encode())
    assert paste(probe) == Pasted("bo$2bo$3o! é".encode())
    sway.copy(LONG)
    assert paste(probe) == Pasted(zlib.crc32(LONG))


def test_copy_to_another_program_and_to_ourselves(sway, probe):
    copy(sway, probe, "b'3o!'")
    assert sway.paste() == b"3o!"
    descriptors = probe.client.descriptors()
    copy(sway, probe, "__import__('random').Random(1).randbytes(5 << 20)")
    assert sway.paste() == LONG
    assert paste(probe) == Pasted(zlib.crc32(LONG))
    assert probe.client.descriptors() == descriptors
    assert probe.client.stderr() == []


def test_a_copy_that_the_compositor_ignores_is_not_pasted(sway, probe):
    """A long copy ends after another program's, and so its serial is out of date."""
    sway.input.press("ctrl+c")
    probe.take()
    other = Probe(sway)
    copy(sway, other, "b'theirs'")
    probe.do("window.copy(b'ours')")
    probe.take()
    assert sway.paste() == b"theirs"
    sway.command("focus left")
    assert paste(probe) == Pasted(b"theirs")
    sway.input.press("ctrl+c")
    probe.take()
    probe.do("window.copy(b'again'); window.paste()")
    assert answer(probe) == Pasted(b"again")
    assert len(probe.client.messages("wl_data_source.destroy")) == 1
    assert probe.client.stderr() == []


def test_a_reader_that_leaves_early_does_no_harm(sway, probe):
    copy(sway, probe, "bytes(5 << 20)")
    descriptors = probe.client.descriptors()
    assert sway.run("sh", "-c", "wl-paste | head -c 3") == bytes(3)
    assert probe.take() == []
    assert probe.client.descriptors() == descriptors


def test_on_mutter(mutter):
    probe = Probe(mutter)
    copy(mutter, probe, "b'3o!'")
    assert paste(probe) == Pasted(b"3o!")


def test_an_image(sway, probe):
    sway.copy(b"\x89PNG", "image/png")
    assert paste(probe) == TransferFailed("The clipboard holds an image, not a pattern's text")


def test_too_much_is_refused_and_its_memory_returned(sway, probe):
    sway.copy(bytes(MAX_BYTES + (2 << 20)))
    before = probe.client.resident_mb()
    assert "more than 64 MiB" in paste(probe).reason
    probe.take()
    assert probe.client.resident_mb() < before + 16


def test_an_owner_that_never_answers_does_not_hold_the_loop(sway, probe):
    sway.copy(b"3o!").process.send_signal(signal.SIGSTOP)
    probe.take()
    descriptors = probe.client.descriptors()
    probe.do("window.paste()")
    probe.client.wait_for(lambda: probe.client.messages("wl_data_offer.receive"))
    sway.input.click(5, 5)
    assert type(probe.next(ButtonPressed, TransferFailed)) is ButtonPressed
    assert "does not answer" in answer(probe).reason
    assert probe.client.descriptors() == descriptors


def test_each_copied_file_is_opened(sway, probe):
    sway.copy(b"file:///tmp/a.rle\r\nfile:///tmp/b.rle\r\n", "text/uri-list")
    assert [paste(probe), answer(probe)] == [FileDropped("/tmp/a.rle"), FileDropped("/tmp/b.rle")]


@pytest.mark.parametrize(
    ("mime_type", "data", "expected"),
    [
        ("text/uri-list", b"# note\r\nfile:///a%20b/%C3%A9.rle\r\n", FileDropped("/a b/é.rle")),
        ("text/plain", b"3o!", Pasted(b"3o!")),
        ("text/uri-list", b"https://example.org/a\r\n", Pasted(b"https://example.org/a\r\n")),
        ("text/uri-list", b"", TransferFailed("The dropped item is empty")),
    ],
)
def test_a_drop_from_another_window(sway, probe, mime_type, data, expected):
    source = drop(sway, probe, mime_type, data)
    assert answer(probe) == expected
    assert source.take(str) == ([] if type(expected) is TransferFailed else ["finished"])
    assert probe.client.stderr() == []


def test_a_dragged_image_is_declined(sway, probe):
    drop(sway, probe, "image/png", b"PNG")
    assert probe.take(Pasted, FileDropped) == []
    assert probe.client.messages("wl_data_offer.accept")[-1].arguments[1] == "nil"
    assert probe.client.stderr() == []


@pytest.mark.parametrize(
    ("uri", "path"),
    [
        (b"file:/a", "/a"),
        (b"file://host/a%23b", "/a#b"),
        (b"file:///%FF", "/\udcff"),
        (b"smb://host/a", None),
    ],
)
def test_file_uris(uri, path):
    assert local_path(uri) == path
