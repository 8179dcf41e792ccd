"""A child that is forked while another thread is in one of wlgol's late imports can still work."""

import subprocess
import sys

import pytest

SCRIPT = """
import os, signal, sys, threading, time, wlgol

class Dawdler:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            from importlib.machinery import PathFinder

            spec = PathFinder.find_spec(name, *_)
            run = spec.loader.exec_module
            spec.loader.exec_module = lambda module: (began.set(), time.sleep(0.1), run(module))
            return spec

def work():
    return wlgol.load("glider").advance(4).population

began = threading.Event()
sys.meta_path.insert(0, Dawdler())
threading.Thread(target=work).start()
assert began.wait(30)
if os.fork() == 0:
    signal.alarm(20)
    thread = threading.Thread(target=lambda: __import__("colorsys") and os._exit(work()))
    thread.start()
    thread.join()
print(os.waitstatus_to_exitcode(os.wait()[1]), work())
"""


@pytest.mark.parametrize("module", ["wlgol.store", "wlgol.formats.library", "wlgol._life"])
def test_a_fork_during_a_first_use(module):
    command = [sys.executable, "-W", "ignore:This process", "-c", SCRIPT, module]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("5 5\n", "")
