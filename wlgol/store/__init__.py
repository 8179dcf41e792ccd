"""The hash-consed squares that trees are made of, their collector, and the memory budget.

    _store      what other packages use: `writes`, `make_node`, `safepoint`, `charge`
    _buffers    working memory for one operation
    _collector  collects garbage and grows the index, and decides when
    _roots      what the collector must keep, and the counts of its cells
    _budget     the memory limit; `machine` finds what the system allows
    _lock       the writer's lock, its holder's helper threads, and polling for cancellation
    _arena      the array of squares, and the index that finds one by its contents

The rules for threads:

1. Cells never change, so reading takes no lock. A reader needs a Root, and either the GIL or the
   writer's lock. `set_budget` may move the arena, so a reader with only the GIL keeps no pointer
   into it across a call to Python.
2. Only the holder of the writer's lock adds squares. A function takes the lock by being decorated
   with `writes`, and may release the GIL.
3. The holder hands the lock over whenever it makes a square or calls `yield_and_poll`, if another
   thread is waiting. So other writers may run during any of those calls.
4. A writer's ids are in C variables, which the collector cannot see: it is *unrooted*. Nothing is
   freed or moved while any writer is unrooted, even a paused one. A writer is rooted only within
   `safepoint`, where all that it needs must be in a Root or TemporaryRoots.
5. The holder may start helper threads, which add squares alongside it. They are stopped before the
   lock is handed over or entered again, and before the index is rebuilt. So they need no roots.
6. What two threads may touch at once is accessed through _atomics.pxd: the slots of the index, a
   node's results, tags and population, the counts of the arena and the budget, and the lock's own
   fields. The GIL guards all Python objects and the table of Roots. The lock guards the rest.
7. A fork takes the lock. The child forgets the other threads' waits, roots and unfinished work.
"""
