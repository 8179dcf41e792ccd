import gzip
import io
import zipfile
from pathlib import Path

import pytest

import wlgol
from wlgol.formats.comments import Credits, credits_of
from wlgol.formats.peeking import Summary, peek
from wlgol.formats.reading import read


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return data.getvalue()


def test_a_zip_with_one_pattern_is_that_pattern():
    clutter = {"README.txt": "hi", "a.lua": "", "x.ruel": "", "__MACOSX/a.rle": "", "b/.c.rle": ""}
    Path("a.zip").write_bytes(zipped(clutter | {"b/": "", "b/a b.rle.gz": gzip.compress(b"3o!")}))
    loaded = read("a.zip")
    assert (loaded.pattern.population, loaded.path) == (3, None)  # saving must not replace the zip
    assert wlgol.loads(zipped({"readme": "hi", "glider": "2o!"})).population == 2


def test_a_member_is_found_as_it_is_typed():
    Path("a.zip").write_bytes(zipped({"./one.rle": "o!", "cafe\u0301.rle": "2o!"}))
    names = "one.rle", "caf\xe9.rle", "cafe\u0301.rle"
    assert [wlgol.load(f"a.zip/{name}").population for name in names] == [1, 2, 2]


def test_members_are_named_after_the_zip():
    Path("a.zip").write_bytes(
        zipped({"one.rle": "o!", "in\\two.mc": "[M2]\n**$", "bad.rle": "ok!"})
    )
    assert wlgol.load("a.zip/one.rle").population == 1
    assert wlgol.load(Path("a.zip/in/two.mc").absolute()).population == 2
    with pytest.raises(wlgol.PatternError, match=r"3 patterns.*: bad.rle, in/two.mc, one.rle$"):
        wlgol.load("a.zip")
    with pytest.raises(
        wlgol.PatternError, match=r"^a.zip: the zip has no member 'x'; it holds bad"
    ):
        wlgol.load("a.zip/x")
    with pytest.raises(wlgol.PatternError, match=r"^a.zip/bad.rle:1: this text is not a pattern"):
        wlgol.load("a.zip/bad.rle")


@pytest.mark.parametrize("name", ["../up.rle", "/root.rle", "a/../../b.rle"])
def test_a_name_that_points_outside_is_only_a_name(name, tmp_path):
    Path("a.zip").write_bytes(zipped({name: "3o!"}))
    assert wlgol.load("a.zip").population == wlgol.load(f"a.zip/{name}").population == 3
    assert [path.name for path in tmp_path.iterdir()] == ["a.zip"]
    assert not (tmp_path.parent / "up.rle").exists()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: zipped({}), "the zip holds no pattern$"),
        (lambda: zipped({"make.lua": ""}), "the zip holds no pattern, only make.lua"),
        (lambda: zipped({"a.rle": "o!"})[:-30], "the zip is damaged"),
        (lambda: zipped({"a.rle": "3o!"}, 0).replace(b"3o!", b"4o!"), "the zip is damaged"),
        (lambda: zipped({"a.rle": "o!"}, zipfile.ZIP_BZIP2), "a method other than deflate"),
        (lambda: zipped({"a.rle": zipped({"b.rle": "o!"})}), "a zip inside another archive"),
        (lambda: zipped({f"{n}.rle": "" for n in range(10_001)}, 0), "limit of 10,000 members"),
    ],
)
def test_bad_zips(make, cause):
    with pytest.raises(wlgol.WlgolError, match=cause):
        wlgol.loads(make())


def test_peeking():
    text = "#O Me\n#N It\n#C more\nx = 1, y = 1, rule = Unheard-of\no!"
    Path("a.rle").write_text(text)
    expected = Summary("a.rle", len(text), Credits("It", "Me", ("more",)), "Unheard-of")
    assert peek("a.rle") == [expected]
    Path("a.zip").write_bytes(zipped({"a.rle": text, "b.rle": ""}))
    empty = Summary("a.zip/b.rle", 0, error="is empty")
    assert peek("a.zip") == [expected._replace(path="a.zip/a.rle"), empty]
    assert peek("gone")[0].error == "No such file or directory"


def test_a_name_and_an_author_can_be_changed():
    credits = credits_of(("note", "Author: A", "Name: B", "Name: C"))
    assert credits == Credits("B", "A", ("note", "Name: C"))
    assert credits._replace(name="x\ny", author=" ").comments() == ("Name: x y", "note", "Name: C")
