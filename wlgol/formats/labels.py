"""Labels and arrows, which live in a pattern's comments as LifeViewer's commands.

Their coordinates are those of the cells, with whole numbers at the centres of cells. A setting such
as `LABELSIZE 30` holds for every later label. A change here rewrites only the words that it must.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import NamedTuple

from wlgol.errors import LimitError
from wlgol.formats import viewer_script
from wlgol.formats.viewer_script import Command, Word
from wlgol.life.orientation import IDENTITY, Orientation
from wlgol.life.pattern import Pattern, replace
from wlgol.life.rule import Rule, dynamics_of
from wlgol.life.wrapping import wrapped
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box, Cell, encloses, hull

Number = int | Fraction
Comments = tuple[str, ...]
Settings = tuple[tuple[str, str], ...]  # such as ("SIZE", "30 FIXED"), sorted, without defaults

WIDEST_ZOOM = 2048  # a range of zooms is at most from this many cells a pixel to pixels a cell
# A user's own label keeps its size, and so can be read at every zoom.
_OWN_SETTINGS = (("SIZE", "16 FIXED"), ("ZOOMRANGE", f"-{WIDEST_ZOOM} {WIDEST_ZOOM}"))

_FAMILIES = {"LABEL": "LABEL", "ARROW": "ARROW", "POLYLINE": "POLY", "POLYFILL": "POLY"}
_POINTS = {"LABEL": 1, "ARROW": 2}
_SHARED_DEFAULTS = {
    "ALPHA": "1",
    "ANGLE": "0",
    "COLOR": "240 255 255",
    "SHADOW": "",
    "T": "ALL",
    "TRACK": "FIXED",
    "VIEWDIST": "OFF",
    "ZOOMRANGE": "OFF",
}
_DEFAULTS = {
    "LABEL": {**_SHARED_DEFAULTS, "SIZE": "18", "ALIGN": "CENTER"},
    "ARROW": {**_SHARED_DEFAULTS, "SIZE": "2 0.2"},
    "POLY": {**_SHARED_DEFAULTS, "SIZE": "2"},
}
_SETTINGS = {family + name: (family, name) for family in _DEFAULTS for name in _DEFAULTS[family]}

# LifeViewer has no escapes but ##. So an invisible word joiner follows whatever it, or the forum,
# would take for the end of the text, a new line, a variable, a tag or one space among several.
_JOINER = "\u2060"
_NEEDS_JOINER = (
    rf'\A(?=[\s{{}}])|["“”„\\{_JOINER}]|##(?=[GHIJP])|\](?=\])|\[(?=[\[/])|&(?=#*\w+;)|\s(?=\s)'
)


class Label(NamedTuple):
    """A text, or else an arrow or a line through some points."""

    command: str
    points: tuple[tuple[Number, Number], ...]
    zoom: Number  # at which it has its size: pixels a cell or, if negative, cells a pixel
    template: str  # a text in which #G is the generation, #P the population, and ## is #
    settings: Settings

    @staticmethod
    def own(cell: Cell, cell_size: Fraction) -> "Label":
        """A new label, still without its text, made at some zoom."""
        zoom = min(round(cell_size), 64) if cell_size >= 1 else -min(round(1 / cell_size), 16)
        return Label("LABEL", (cell,), zoom, "", _OWN_SETTINGS)

    def setting(self, name: str) -> str:
        return dict(self.settings).get(name, _DEFAULTS[_FAMILIES[self.command]][name])

    def numbers(self, name: str, count: int) -> tuple[Number, ...] | None:
        """The first numbers of a setting, if it has so many."""
        found = _numbers(self.setting(name))
        return found[:count] if len(found) >= count else None

    def number(self, name: str) -> float:
        """The number of SIZE, ALPHA or ANGLE, or the default if the script gives none."""
        return float(
            (self.numbers(name, 1) or self._replace(settings=()).numbers(name, 1) or (0,))[0]
        )

    def text(self, variables: Mapping[str, object] = {}) -> str:
        values = {**variables, "#": "#"}
        return re.sub("#(.)", lambda found: str(values.get(found[1], found[0])), self.template)

    def with_text(self, text: str) -> "Label":
        return self._replace(template=text.replace("#", "##"))

    def drift(self, generation: int) -> tuple[Number, Number]:
        """How far it has moved by some generation, if it tracks something."""
        if (speed := self.numbers("TRACK", 2)) is None:
            return 0, 0
        age = generation - (self.numbers("T", 3) or (0,))[0]
        return speed[0] * age, speed[1] * age

    def box_at(self, generation: int) -> Box:
        """The cells that its points are on."""
        (dx, dy), half = self.drift(generation), Fraction(1, 2)
        return hull([(floor(x + dx + half), floor(y + dy + half), 1, 1) for x, y in self.points])

    def moved(self, dx: Number, dy: Number, turn: Orientation = IDENTITY) -> "Label":
        """Turned about the origin, and then moved. A text stays upright."""
        xx, xy, yx, yy, _ = turn
        points = tuple((xx * x + xy * y + dx, yx * x + yy * y + dy) for x, y in self.points)
        label = self._replace(points=points)
        if turn != IDENTITY and (speed := self.numbers("TRACK", 2)):
            x, y = speed
            return label._with_setting("TRACK", xx * x + xy * y, yx * x + yy * y)
        return label

    def delayed(self, generations: int) -> "Label | None":
        """For when the generations are numbered so much higher. None if it is over before 0."""
        if not generations:
            return self
        label, (x, y) = self, self.drift(0)
        if times := self.numbers("T", 3):
            if (last := times[1] + generations) < 0:
                return None
            first = max(times[0] + generations, 0)
            label = self._with_setting("T", first, last, min(times[2], (last - first) // 2))
        later_x, later_y = label.drift(generations)
        return label.moved(x - later_x, y - later_y)

    def _with_setting(self, name: str, *numbers: Number) -> "Label":
        settings = {**dict(self.settings), name: _spelled(numbers)}
        return self._replace(settings=tuple(sorted(settings.items())))


class _Found(NamedTuple):
    label: Label
    command: Command
    settings: Mapping[str, Command]  # the commands that are in force for it, by name


class _Script(NamedTuple):
    found: tuple[_Found, ...]
    labels: tuple[Label, ...]
    last_settings: Mapping[str, Settings]  # of each family, at the end of the script


# Reading


def labels_in(comments: Comments) -> tuple[Label, ...]:
    return _read(comments).labels


@lru_cache(maxsize=4)
def _read(comments: Comments) -> _Script:
    found: list[_Found] = []
    commands: dict[str, dict[str, Command]] = {family: {} for family in _DEFAULTS}
    settings: dict[str, Settings] = dict.fromkeys(_DEFAULTS, ())
    for command in viewer_script.commands(comments):
        name, words = command.name, command.arguments
        if name in ("COLOR", "COLOUR") and words:
            name, words = words[0].text + "COLOR", words[1:]
        if name in _SETTINGS:
            family, name = _SETTINGS[name]
            words = tuple(word for word in words[:3] if not word.is_quoted)
            command = command._replace(end=words[-1].end if words else command.end)
            commands[family] = {**commands[family], name: command}
            now = {**dict(settings[family]), name: " ".join(word.text for word in words)}
            settings[family] = tuple(sorted(now.items() - _DEFAULTS[family].items()))
        elif family := _FAMILIES.get(name, ""):
            found += _label_of(command, settings[family], commands[family])
    return _Script(tuple(found), tuple(each.label for each in found), settings)


def _label_of(
    command: Command, settings: Settings, commands: Mapping[str, Command]
) -> Iterator[_Found]:
    """Nothing, if the command lacks something."""
    numbers = _numbers(" ".join("?" if each.is_quoted else each.text for each in command.arguments))
    count = _POINTS.get(command.name) or max((len(numbers) - 1) // 2, 2)
    if len(numbers) <= 2 * count or not (zoom := numbers[2 * count]):
        return
    last, template = command.arguments[2 * count], ""
    if command.name == "LABEL":
        if (text := next((word for word in command.arguments if word.is_quoted), None)) is None:
            return
        last, template = text, re.sub(f"{_JOINER}({_JOINER}?)", r"\1", text.text)
    words = command.arguments[: command.arguments.index(last) + 1]
    points = tuple(zip(numbers[: 2 * count : 2], numbers[1::2], strict=False))
    label = Label(command.name, points, zoom, template, settings)
    yield _Found(label, Command(command.name, words, command.start, last.end), commands)


@lru_cache(maxsize=256)
def _numbers(words: str) -> tuple[Number, ...]:
    """The numbers that some words start with. Whole ones are plain integers, which are quicker."""
    numbers: list[Number] = []
    for word in words.split():
        is_whole = re.fullmatch("-?[0-9]{1,30}", word)
        if (number := int(word) if is_whole else Word(word, False, 0, 0).number) is None:
            break
        numbers.append(number)
    return tuple(numbers)


# Writing


def changed(comments: Comments, change: Callable[[Label], Label | None]) -> Comments:
    """With each label changed where it stands, or removed with the settings that only it used.

    Labels that share a setting must agree on any change to it.
    """
    edits: dict[int, tuple[Word | Command, str]] = {}  # by where they start
    used: dict[int, Mapping[str, Command]] = {}
    dropped: dict[int, Command] = {}
    for label, command, settings in _read(comments).found:
        if (new := change(label)) is None:
            edits[command.start] = command, ""
            dropped |= {setting.start: setting for setting in settings.values()}
            continue
        used[id(settings)] = settings
        old_words, new_words = _words(label), _words(new) if new != label else None
        places = (*command.arguments[: len(old_words) - 1], command.arguments[-1])
        for word, old, text in zip(places, old_words, new_words or (), strict=False):
            if text != old:
                edits[word.start] = word, text
        for name, value in set(new.settings) - set(label.settings):
            edits[settings[name].start] = settings[name], f"{settings[name].name} {value}"
    kept = {setting.start for settings in used.values() for setting in settings.values()}
    edits |= {start: (setting, "") for start, setting in dropped.items() if start not in kept}
    return viewer_script.rewritten(comments, edits.values())


def added(comments: Comments, labels: Iterable[Label]) -> Comments:
    """With a line at the end for each label that is not yet there."""
    script, lines = _read(comments), []
    in_force, present = dict(script.last_settings), set(script.labels)
    for label in (new := tuple(label for label in labels if label not in present)):
        family = _FAMILIES[label.command]
        names = sorted({name for name, _ in set(in_force[family]) ^ set(label.settings)})
        settings = (
            f"{f'COLOR {family}' if name == 'COLOR' else family + name} {label.setting(name)}"
            for name in names
        )
        if names:
            lines.append(f"[[ {' '.join(settings)} ]]")
        lines.append(f"[[ {label.command} {' '.join(_words(label))} ]]")
        in_force[family] = label.settings
    # The script that is there may have left a block or a text open.
    for closing in ((), ("]]",), ('" ]]',)):
        if not new or labels_in((*comments, *closing, *lines))[-len(new) :] == new:
            return (*comments, *closing, *lines)
    raise LimitError("there are too many labels, or one is too far out, for a LifeViewer script")


def exchanged(comments: Comments, old: Label | None, new: Label | None) -> Comments:
    """With one label added, removed, or changed into another that has the same settings."""
    if old is None:
        return added(comments, [new] if new else [])
    once = iter([new])  # there may be two alike
    return changed(comments, lambda label: next(once, label) if label == old else label)


def _words(label: Label) -> list[str]:
    numbers = *(along for point in label.points for along in point), label.zoom
    words = _spelled(numbers).split()
    if label.command == "LABEL":
        text = re.sub(_NEEDS_JOINER, rf"\g<0>{_JOINER}", label.template).replace("\n", r"\n")
        words.append(f'"{text}"')
    return words


def _spelled(numbers: Iterable[Number]) -> str:
    def spelled(number: Number) -> str:
        if number.denominator == 1 or 10_000 % number.denominator or not -1e9 < number < 1e9:
            return str(number)
        return str(float(number))

    return " ".join(map(spelled, numbers))


# With the cells


def moved(comments: Comments, dx: int, dy: int, turn: Orientation = IDENTITY) -> Comments:
    """A move with no turn also takes along what the script pastes at later generations."""
    if turn == IDENTITY and (dx or dy):
        pastes = (each for each in viewer_script.commands(comments) if each.name == "PASTE")
        edits = (edit for paste in pastes for edit in _moved_paste(paste, dx, dy))
        comments = viewer_script.rewritten(comments, edits)
    return changed(comments, lambda label: label.moved(dx, dy, turn))


def _moved_paste(paste: Command, dx: int, dy: int) -> Iterator[tuple[Word, str]]:
    """A paste's place, if it gives one, follows its cells or the size of its random cells."""
    words = paste.arguments
    sizes = 2 if words and words[0].text == "RANDCELLS" else 0
    place = [(word, at) for word in words if (at := word.number) is not None][sizes : sizes + 2]
    if len(place) == 2:
        for (word, at), move in zip(place, (dx, dy), strict=True):
            yield word, _spelled([at + move])
    elif words and not place:
        yield words[-1], f"{words[-1].text} {dx} {dy}"


def delayed(comments: Comments, generations: int) -> Comments:
    return changed(comments, lambda label: label.delayed(generations))


def wrapped_on(comments: Comments, rule: Rule, generation: int) -> Comments:
    """With each label that lies beyond a joined edge taken to where a cell there would land."""

    def wrap(label: Label) -> Label:
        x, y, _, _ = label.box_at(generation)
        box = wrapped((Tree.box(x, y, 1, 1),), dynamics_of(rule))[0].bbox
        return label.moved(box[0] - x, box[1] - y) if box else label

    return changed(comments, wrap)


def split(pattern: Pattern, box: Box | None) -> tuple[Comments, Comments]:
    """The labels that are within a box or anywhere, as comments of their own; and all the rest."""
    inside = dict.fromkeys(
        label
        for label in labels_in(pattern.comments)
        if box is None or encloses(box, label.box_at(pattern.generation))
    )
    rest = changed(pattern.comments, lambda label: None if label in inside else label)
    return added((), inside), rest


def labels_of(pattern: Pattern, generation: int) -> list[Label]:
    """The pattern's labels, as they would be if it were counted as another generation."""
    later = generation - pattern.generation
    return [new for label in labels_in(pattern.comments) if (new := label.delayed(later))]


def joined(top: Pattern, bottom: Pattern) -> Pattern:
    """`bottom`, with the labels of `top` too."""
    return replace(bottom, comments=added(bottom.comments, labels_of(top, bottom.generation)))
