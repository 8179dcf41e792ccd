"""What the window does for scripts: it starts and stops them, and carries out their requests."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from wlgol.app.actions import SCRIPT
from wlgol.app.app import App
from wlgol.app.context import describe
from wlgol.app.panels.question import Question
from wlgol.app.tab.state import Selection, State
from wlgol.app.tab.tab import Opened, Tab
from wlgol.app.tools.clipboard import LONGEST_NAME
from wlgol.desktop.listener import Call
from wlgol.desktop.workers import EXPECTED
from wlgol.errors import WindowError
from wlgol.formats.comments import credits_of
from wlgol.formats.text import printable
from wlgol.life.pattern import Pattern
from wlgol.life.planes import clipped
from wlgol.scripting.messages import LONGEST_TEXT, SCRIPT_VARIABLE, WINDOW_VARIABLE
from wlgol.trees._tree import Tree
from wlgol.trees.geometry import Box

# A script that is stopped gets a KeyboardInterrupt, and this long to tidy up before it is killed.
GRACE_SECONDS = 1.0


class Run:
    """A script that this window has started."""

    def __init__(self, name: str, socket: Path, tab: Tab, caller: Call | None) -> None:
        self.name, self.caller = name, caller
        self.tab = tab  # the script keeps to this tab, whichever the user turns to meanwhile
        self.token = os.urandom(8).hex()
        self.gesture = object()  # sharing one makes all its changes one step of undo
        self.failure: str | None = None
        self.was_declined = False  # its last question was cancelled
        # The process inherits the block, and lifts it once Esc can no longer give a traceback.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-m", "wlgol.scripting", name],
                stdin=subprocess.DEVNULL,
                env=os.environ | {WINDOW_VARIABLE: str(socket), SCRIPT_VARIABLE: self.token},
                start_new_session=True,
            )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def end(self) -> None:
        """End the process and its children. This waits, so it is not for the loop."""
        with suppress(OSError):  # they have ended already
            os.killpg(self.process.pid, signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE_SECONDS)
            os.killpg(self.process.pid, signal.SIGKILL)


class Scripts:
    def __init__(
        self, app: App, socket: Path, call_on_loop: Callable[[Callable[[], None]], None]
    ) -> None:
        self._app, self._context = app, app.context
        self._socket, self._call_on_loop = socket, call_on_loop
        self._run: Run | None = None
        self._stopped: set[str] = set()  # the tokens of runs whose requests are refused

    def start(self, name: str, caller: Call | None = None) -> None:
        """Start a script. A `caller` gets its reply when the script has ended."""
        if self._run is not None:
            raise WindowError(f"the script {self._run.name} is still running")
        tab = self._app.tabs.current
        tab.player.pause()  # or the script would put back a generation that has passed
        run = self._run = Run(name, self._socket, tab, caller)
        self._context.script, self._context.message = name, None

        def wait() -> None:
            run.process.wait()
            self._call_on_loop(partial(self._ended, run))

        threading.Thread(target=wait, daemon=True).start()

    def stop(self) -> None:
        """From now on the script's requests are refused, however long it takes to end."""
        if (run := self._run) is not None:
            threading.Thread(target=run.end).start()  # no daemon: a closing window waits for it
            self._stopped.add(run.token)
            run.tab.timeline.stop_long_work()
            run.failure = f"Stopped the script {run.name}"
            self._context.say(run.failure)
            self._ended(run)

    def handle(self, call: Call) -> None:
        """Carry out a request. A process that a finished script left is an ordinary client."""
        context, token = self._context, call.request.script
        run = self._run if self._run and self._run.token == token else None
        users_gesture, context.gesture = context.gesture, run.gesture if run else object()
        try:
            if token in self._stopped:
                raise WindowError("the script has been stopped")
            self._carry_out(call, run)
        except EXPECTED as error:
            call.refuse(describe(error))
        finally:
            context.gesture = users_gesture

    def _ended(self, run: Run) -> None:
        if run is not self._run:
            return
        self._run = self._context.script = None
        if run.failure is None and (status := run.process.returncode):
            how = f"with status {status}" if status > 0 else f"by signal {-status}"
            self._fail(run, f"The script {run.name} ended {how}")
        if run.caller is not None and run.failure is not None:
            run.caller.refuse(run.failure)
        elif run.caller is not None:
            run.caller.reply()

    def _fail(self, run: Run, failure: str) -> None:
        run.failure = failure
        self._context.say(failure, "error")

    def _carry_out(self, call: Call, run: Run | None) -> None:
        app, (verb, values, pattern, _) = self._app, call.request
        tab = run.tab if run else app.tabs.current
        if tab not in app.tabs.open and verb.startswith(("get-", "set-", "do")):
            raise WindowError("the script's tab has been closed")
        values = [value[:LONGEST_TEXT] if isinstance(value, str) else value for value in values]
        match verb, values, pattern:
            case "get-pattern", [], None:
                tab.timeline.after_edits(lambda: call.reply(pattern=tab.pattern))
            case "set-pattern", [], Pattern() as new:
                tab.timeline.edit(partial(_replaced, new), call.reply, call.refuse)
            case "get-selection", [], None:
                tab.timeline.after_edits(lambda: call.reply(*_selected_box(tab.state) or ()))
            case "set-selection", [] | [int(), int(), int(), int()], None:
                box = Tree.box(*values).bbox if values and min(values[2:]) > 0 else None
                tab.timeline.edit(partial(_selected, box), call.reply, call.refuse)
            case "open", [], Pattern() as new:
                app.tabs.add(Opened.unsaved(new, app.tabs.unused_name(_name_of(new))))
                if run is not None:
                    run.tab = app.tabs.current
                call.reply()
            case "hold", [], Pattern() as new:
                if not new:
                    raise WindowError("an empty pattern cannot be a stamp")
                app.tools.stamps.take(_name_of(new), new)
                call.reply()
            case "do", [str(action)], None:
                self._do(action, call, tab, run)
            case "say", [str(text)], None:
                self._context.say(text)
                if not text.strip():
                    self._context.message = None
                call.reply()
            case "fail", [str(text)], None if run is not None:
                self._fail(run, text)
                call.reply()
            case "ask", [str(question), str(default)], None:
                self._ask(question, default, call, run)
            case _:
                raise WindowError("the window knows no such request")

    def _do(self, action: str, call: Call, tab: Tab, run: Run | None) -> None:
        app = self._app
        if action.startswith(SCRIPT) and action.isprintable():
            self.start(action.removeprefix(SCRIPT), call)
            return
        if action not in app.handlers:
            raise WindowError(f"there is no action {action!r}")
        app.tabs.switch_to(tab)
        app.perform(action)
        if run is not None:
            run.tab = app.tabs.current
        # The reply queues behind any edit, jump or save that the action has begun.
        tab.timeline.jobs.submit(lambda: app.files.writes.submit(call.reply))

    def _ask(self, question: str, default: str, call: Call, run: Run | None) -> None:
        def answered(answer: str | None) -> None:
            if run is not None and run is self._run:
                if answer is None and run.was_declined:  # or Esc could not end a loop of questions
                    self.stop()
                run.was_declined = answer is None
            call.reply(answer)

        panel = Question(question, default, answered)
        self._app.panels.show(lambda _: panel)
        call.on_hang_up = panel.withdraw


def _name_of(pattern: Pattern) -> str:
    return printable(credits_of(pattern.comments).name[:LONGEST_NAME]) or "From a script"


def _selected_box(state: State) -> Box | None:
    if state.selection is None or (grid := state.pattern.rule.grid) is None:
        return state.selection and state.selection.box
    return clipped((Tree.box(*state.selection.box),), grid)[0].bbox


def _selected(box: Box | None, state: State) -> State:
    return state._replace(selection=box and Selection(box))


def _replaced(pattern: Pattern, state: State) -> State:
    """Unlike an edit by hand, this may change the generation, and so what can be rewound to."""
    if pattern.rule == state.pattern.rule:  # only the tab's own rule knows where its table is from
        pattern = pattern.with_rule(state.pattern.rule)
    generation = pattern.generation
    if generation < state.start.pattern.generation:
        return State.opened(pattern)._replace(selection=state.settled_selection)
    if generation != state.pattern.generation:
        moments = *state.past, state.now
        state = state._replace(past=tuple(m for m in moments if m.pattern.generation < generation))
    return state.with_pattern(pattern)
