"""A tab, which holds one document for its whole life."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from wlgol.app.context import Context
from wlgol.app.jobs import JobQueue, Task
from wlgol.app.tab.history import History
from wlgol.app.tab.player import Player
from wlgol.app.tab.state import Document, Moment, State, population_of
from wlgol.app.tab.timeline import Timeline
from wlgol.app.tab.viewport import SavedView, Viewport
from wlgol.formats.playback import playback_of
from wlgol.life.editing import moved_onto
from wlgol.life.engines.runner import Runner
from wlgol.life.pattern import Pattern, live_cells
from wlgol.life.rule import Rule, dynamics_of
from wlgol.trees.geometry import Box
from wlgol.view.chrome.graph import PopulationLog
from wlgol.view.scene import Canvas


class Opened(NamedTuple):
    """What a tab is made from."""

    document: Document
    state: State
    warnings: tuple[str, ...] = ()
    view: SavedView | None = None
    speed: float | None = None
    history: History | None = None

    @staticmethod
    def of(pattern: Pattern, name: str, warnings: tuple[str, ...] = ()) -> "Opened":
        return Opened(Document(name, pattern, pattern.generation), State.opened(pattern), warnings)

    @staticmethod
    def blank(rule: Rule | str) -> "Opened":
        return Opened.of(Pattern(rule), "Untitled")

    @staticmethod
    def unsaved(pattern: Pattern, name: str, warnings: tuple[str, ...] = ()) -> "Opened":
        """For a pattern that no file holds, and that therefore counts as edited."""
        return Opened(Document(name, None, pattern.generation), State.opened(pattern), warnings)


class Tab:
    def __init__(
        self, context: Context, opened: Opened, canvas: Box, runner: Runner, speed: float
    ) -> None:
        self.document = opened.document
        self.history = opened.history or History(opened.state)
        self.timeline = Timeline(context, self.history)
        script = playback_of(opened.state.pattern.comments)
        self.player = Player(context, self.timeline, runner, opened.speed or script.rate or speed)
        self.player.step_size = 1 if opened.speed else script.step_size
        self.viewport = Viewport(canvas, context.window.scale)
        self.log: PopulationLog | None = None  # while the graph is shown
        self.drawing_states: dict[str, int] = {}  # by the name of the rule
        self._context = context
        self._was_running = False  # when the tab was last hidden
        self._comments: tuple[str, ...] = ()  # that the player has its stop and loop from
        if opened.view is None:
            self.frame()
        else:
            self.viewport.restore(opened.view)

    @property
    def state(self) -> State:
        return self.history.state

    @property
    def pattern(self) -> Pattern:
        return self.history.state.now.pattern

    @property
    def is_edited(self) -> bool:
        return self.document.is_edited(self.state)

    @property
    def is_blank(self) -> bool:
        """Whether closing the tab would lose nothing."""
        history = self.history
        has_work = self.pattern or history.undoable or history.redoable or self.document.path
        return not has_work and self.timeline.jobs.current is None

    def holds(self, opened: Opened) -> bool:
        """Whether the tab has that document as it was last edited, and has run it no less far."""
        mine, theirs = self.document, opened.document
        return (
            (mine.name, mine.path) == (theirs.name, theirs.path)
            and self.state.now.edit == opened.state.now.edit
            and self.pattern.generation >= opened.state.pattern.generation
        )

    def frame(self, cell_size: Fraction | None = None) -> None:
        """Show the pattern as it opens, which is as its script asks, but for any size given."""
        self.viewport.frame(self.pattern, cell_size, playback_of(self.pattern.comments))

    def canvas(self) -> Canvas:
        """How the tab's cells are shown."""
        context, viewport, rule = self._context, self.viewport, dynamics_of(self.pattern.rule)
        look = context.theme, context.window.scale, context.grid_lines
        canvas = Canvas(viewport.canvas, viewport.camera, *look, rule.states, rule.grid)
        return canvas._replace(colours=rule.colours, icons=rule.icons)

    def hide(self) -> None:
        """Stop computing, so that a tab that is not shown costs nothing."""
        self._was_running, self.player.drawing = self.player.running, False
        self.player.pause()
        self.timeline.stop_long_work()

    def show(self) -> None:
        if self._was_running:
            self.player.run()

    def track_pattern(self) -> None:
        """Let the camera, the graph and the script's stop and loop catch up with the pattern."""
        pattern = self.pattern
        if pattern.comments is not self._comments:
            self._comments, script = pattern.comments, playback_of(pattern.comments)
            self.player.stop_after, self.player.loop_after = script.stop, script.loop
        if self.viewport.following and not self.player.drawing:
            self.viewport.follow(pattern)
        if self.log is not None:
            if pattern.generation < self.log.first:
                self.log = PopulationLog(pattern.generation)
            self.log.record(pattern.generation, population_of(pattern))

    def edit(
        self,
        change: Callable[[Pattern], Pattern],
        done: Callable[[], None] | None = None,
        failed: Callable[[str], None] | None = None,
    ) -> None:
        """Replace the pattern, as one step of undo, after any edits that are waiting.

        `change` runs in a job. Then `done` is called, or else `failed` with the reason.
        """
        self.timeline.edit(lambda state: state.with_pattern(change(state.pattern)), done, failed)

    def read_into(self, jobs: JobQueue, plan: Callable[[State], Task[Any] | None]) -> None:
        """Queue a job on the state as it is once the edits made so far are done."""
        self.timeline.after_edits(lambda: jobs.submit(partial(plan, self.state)))

    def move_in_history(self, forwards: bool) -> None:
        self.player.pause()
        self.timeline.move(forwards)

    def set_rule(self, rule: Rule) -> None:
        """A pattern that lies off the new grid is centred on it, and the camera goes with it."""
        lost, has_moved = 0, False

        def change(old: Pattern) -> Pattern:
            nonlocal lost, has_moved
            new = moved_onto(old, rule)
            lost = live_cells(old).population - live_cells(new).population
            has_moved = bool(rule.grid and old.bbox and not rule.grid.holds(old.bbox))
            return new

        def done() -> None:
            if has_moved:
                self.history.amend(self.state._replace(selection=None))
                self.viewport.frame(self.pattern)
                self._context.say("The pattern has been moved on to the grid")
            if lost > 0:
                self._context.say(
                    f"This rule has no state for {lost:,} cells; undo brings them back"
                )

        self.edit(change, done)

    def restart_generations(self) -> None:
        """Make the current generation 0, and the one that Reset returns to."""

        def restarted(state: State) -> State:
            pattern = state.pattern.with_generation(0)
            start = Moment(pattern, pattern).counted()
            return state._replace(
                start=start, now=start, past=(), selection=state.settled_selection
            )

        if self.viewport.following and self.viewport.velocity:
            self.viewport.toggle_following()  # or the camera would go back, and the cells would not
        self.timeline.edit(restarted)
        self._context.say("This is now generation 0, and the start")

    def set_comments(self, comments: tuple[str, ...]) -> None:
        def commented(state: State) -> State:
            start = state.start.pattern.with_comments(comments)  # so that Reset keeps them
            state = state._replace(start=Moment(start, start))
            return state.with_pattern(state.pattern.with_comments(comments))

        self.timeline.edit(commented)

    def fit_selection(self) -> None:
        if self.state.selection is None:
            self._context.say("Nothing is selected")
        else:
            self.viewport.fit_box(self.state.selection.box)

    def make_room(self, covered: int, may_zoom: bool = False) -> Callable[[], None]:
        """Move the selection, or else the pattern, clear of a panel `covered` pixels wide.

        Returns a call that puts the camera back, unless it has been moved again by then.
        """
        viewport, before = self.viewport, self.viewport.camera
        if box := self.state.selection.box if self.state.selection else self.pattern.bbox:
            viewport.uncover(box, covered, may_zoom)
        after = viewport.camera

        def put_back() -> None:
            if viewport.camera == after:
                viewport.camera = before

        return put_back

    def toggle_following(self) -> None:
        self.viewport.toggle_following()
        following = self.viewport.following
        self._context.say("Following the pattern" if following else "No longer following")

    def toggle_graph(self) -> None:
        self.log = None if self.log else PopulationLog(self.pattern.generation)
