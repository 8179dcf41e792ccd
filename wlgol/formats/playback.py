"""How a LifeViewer script asks for its pattern to be shown: the camera, speed, stop and loop."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from wlgol.formats import viewer_script

_CAMERA = ("X", "Y", "ZOOM", "AUTOFIT")
# These hold for the whole of an animation, whichever of its waypoints they are written at.
_THROUGHOUT = ("STOP", "LOOP", "TRACK", "TRACKBOX", "TRACKLOOP")
_READ = (*_CAMERA, *_THROUGHOUT, "GPS", "STEP", "T")
_LARGEST = 10**9  # a command with a larger number is ignored
_STEPS_PER_SECOND = 60  # LifeViewer's speed when a script gives only the size of a step

_Settings = dict[str, tuple[Fraction, ...]]


class Playback(NamedTuple):
    offset: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))  # from the pattern's middle
    cell_size: Fraction | None = None  # logical pixels
    fits: bool = False  # the camera keeps the whole pattern in view
    velocity: tuple[Fraction, Fraction] | None = None  # of the camera, in cells a generation
    rate: float | None = None  # steps a second
    step_size: int = 1
    stop: int | None = None  # generations after the start
    loop: int | None = None


def playback_of(comments: Sequence[str]) -> Playback:
    if not (settings := _first_settings(comments)):
        return Playback()

    def first(name: str) -> Fraction:
        return (settings.get(name) or (Fraction(0),))[0]

    def count(name: str) -> int | None:
        return int(first(name)) if first(name) >= 1 else None

    fits, size = "AUTOFIT" in settings, viewer_script.cell_size_at(first("ZOOM"))
    track = settings.get("TRACK") or settings.get("TRACKLOOP", ())[1:]
    if len(edges := settings.get("TRACKBOX", ())[:4]) == 4:  # east, south, west and north
        track = edges[:2] if edges[:2] == edges[2:] else ()
        fits |= not track
    step_size = count("STEP") or 1
    return Playback(
        offset=Playback().offset if fits else (first("X"), first("Y")),
        cell_size=max(size, Fraction(1, 1024)) if size and not fits else None,
        fits=fits,
        velocity=(track[0], track[1]) if len(track) > 1 and any(track) and not fits else None,
        rate=count("GPS") or (_STEPS_PER_SECOND if step_size > 1 else None),
        step_size=step_size,
        stop=count("STOP"),
        loop=count("LOOP") or count("TRACKLOOP"),
    )


def _first_settings(comments: Sequence[str]) -> _Settings:
    """The numbers of each command, before any waypoint or point of interest.

    A point of interest that is marked INITIAL overrides them. If they set no camera, the first
    waypoint or point that has one gives it.
    """
    first: _Settings = {}
    sections, is_point, previous = [first], False, ""
    for command in viewer_script.commands(comments):
        name = "ZOOM" if command.name == "Z" else command.name
        numbers = command._replace(arguments=command.arguments[:4]).numbers if name in _READ else ()
        if name in ("POI", "PAUSE") or (name == "T" and any(numbers)):
            is_point = name == "POI"
            sections.append({})
        elif (previous, name) == ("POI", "INITIAL"):
            sections[-1] = first
        elif name == "OFF":
            sections[-1].pop(previous, None)
        elif name == "AUTOFIT" or (numbers and max(map(abs, numbers)) <= _LARGEST):
            (first if name in _THROUGHOUT and not is_point else sections[-1])[name] = numbers
        previous = name
    camera = next((each for each in sections if any(name in each for name in _CAMERA)), first)
    return first | {name: camera[name] for name in _CAMERA if name in camera}
