"""Text in any script and any locale."""

import os
import subprocess
import sys

import pytest
from PIL import Image

from wlgol.view.chrome.text import caret_offset, draw, measure, shortened, wrapped

SIZE = 20
SAMPLES = ["滑翔机枪", "תותח דאונים", "مدفع الطائرات", "ग्लाइडर बंदूक"]


def picture(text, fixed=False):
    image = Image.new("RGB", (400, 3 * SIZE))
    draw(image, (10, 2 * SIZE), text, SIZE, (255, 255, 255, 255), fixed)
    return image


def in_new_process(code, **env):
    code = f"import sys; from wlgol.view.chrome.text import *; {code}"
    return subprocess.check_output([sys.executable, "-c", code], env=os.environ | env, text=True)


@pytest.mark.parametrize("fixed", [False, True])
def test_a_font_is_found_for_chinese(fixed):
    """A missing glyph is a box, and the strokes of these two are not."""
    _, top, _, bottom = picture("一", fixed).getbbox()
    assert bottom - top <= 4
    _, top, _, bottom = picture("中", fixed).getbbox()
    assert bottom - top > 14


def test_hebrew_runs_from_right_to_left():
    """Lamed is the one letter that rises above the rest."""
    image = picture("לםםםםם")
    _, top, _, _ = image.getbbox()
    ascender = image.crop((0, top, 400, top + 2)).getbbox()
    assert ascender[0] > 10 + measure("םםםם", SIZE)
    assert caret_offset("שלום", 0, SIZE) > caret_offset("שלום", 2, SIZE) > 0


@pytest.mark.parametrize("text", ["ببببب", "क्ष"])
def test_letters_join(text):
    assert measure(text, SIZE) < 0.7 * sum(measure(letter, SIZE) for letter in text)


@pytest.mark.parametrize("sample", SAMPLES)
def test_text_stays_within_the_width_given(sample):
    text = " ".join([sample] * 9)
    lines = wrapped(text, SIZE, 150)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    for line in (*lines, shortened(text, SIZE, 150)):
        assert picture(line).getbbox()[2] <= 10 + 150 + 1


def test_both_libraries_use_one_baseline():
    assert picture("H\u200d").getbbox()[3] == picture("H").getbbox()[3] == 2 * SIZE


@pytest.mark.parametrize("text", ["中\0文", "中\udcff", "א\nב", "\u200d", "\U0001f680"])
def test_odd_characters_raise_nothing_and_print_nothing(text, capfd):
    assert (picture(text).getbbox() is None) == (measure(text, SIZE) == 0)
    assert capfd.readouterr().err == ""


def test_fixed_width():
    assert measure("iiii", SIZE, fixed=True) == measure("WW 0", SIZE, fixed=True)
    assert measure("iiii", SIZE) < measure("WW 0", SIZE)


def test_pango_is_loaded_only_when_needed():
    loaded = "print('wlgol.view.chrome.pango' in sys.modules)"
    code = f"measure('Größe 3×3 – …', 13); {loaded}; measure('中', 13); {loaded}"
    assert in_new_process(code).split() == ["False", "True"]


def test_the_locale_does_not_choose_a_font_without_latin_letters():
    code = "print(font(13).path)"
    usual = in_new_process(code, LC_ALL="C.UTF-8")
    for locale in ("hi_IN", "bn_BD", "th_TH", "ta_IN", "ur_PK", "am_ET", "km_KH"):
        assert in_new_process(code, LC_ALL=f"{locale}.UTF-8") == usual


def test_the_face_that_fontconfig_picks_from_a_collection(tmp_path):
    family = "WenQuanYi Micro Hei Mono"  # the second face of its .ttc
    (tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>/usr/share/fonts</dir><cachedir>/var/cache/fontconfig</cachedir>"
        f"<alias><family>monospace</family><prefer><family>{family}</family></prefer></alias>"
        "</fontconfig>"
    )
    code = "print(font(13, fixed=True).getname()[0])"
    assert in_new_process(code, FONTCONFIG_FILE=str(tmp_path / "fonts.conf")) == f"{family}\n"
