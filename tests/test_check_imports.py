from scripts.check_imports import faults, import_graph

LAYERS = ["wlgol.top", "wlgol.left | wlgol.right"]


def faults_of(folder, files):
    for name, text in files.items():
        path = folder / "wlgol" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return list(faults(import_graph(folder), LAYERS))


def test_imports_that_go_down_are_fine(tmp_path):
    files = {"top/a.py": "from wlgol.left import (\n    _b as b,\n)", "left/_b.pyx": ""}
    assert faults_of(tmp_path, files) == []


def test_a_cimport_may_not_go_up_or_sideways(tmp_path):
    files = {"top/_a.pyx": "", "left/_b.pxd": "from wlgol.top._a cimport A", "stray.py": ""}
    files["right/c.py"] = "def late():\n    import wlgol.left._b"
    assert faults_of(tmp_path, files) == [
        "wlgol.left._b imports wlgol.top._a, which is not below it",
        "wlgol.right.c imports wlgol.left._b, which is not below it",
        "wlgol.stray is in no layer",
    ]


def test_a_circle_through_cython_and_type_checking_is_found(tmp_path):
    files = {"top/a.py": "if TYPE_CHECKING:\n    from wlgol.top._b import B"}
    files["top/_b.pyx"] = "from wlgol.top import a"
    (fault,) = faults_of(tmp_path, files)
    assert fault.startswith("a circle of imports: wlgol.top.")
