"""The reference for History, Super and Investigator: docs/rules.md, one cell at a time."""

from tests.naive_life import images, inside

OFFSETS = {bit: (1 - bit % 3, 1 - bit // 3) for bit in range(9)}


def advance(dynamics, cells, count):
    for _ in range(count):
        cells = step(dynamics, cells)
    return cells


def step(dynamics, cells):
    rule, grid = dynamics.state_rule, dynamics.grid
    seen = cells | {image: state for cell, state in cells.items() for image in images(grid, *cell)}
    transition = investigator if rule.family == "Investigator" else history_or_super
    after = {}
    for x, y in {(x + dx, y + dy) for x, y in seen for dx, dy in OFFSETS.values()}:
        block = [seen.get((x + dx, y + dy), 0) for dx, dy in OFFSETS.values()]
        beside = {state for bit, state in enumerate(block) if rule.neighbours >> bit & 1}
        if inside(grid, x, y) and (state := transition(rule, block, beside)):
            after[x, y] = state
    return after


def lives(rule, block, alive):
    return rule.table[sum(1 << bit for bit, state in enumerate(block) if state in alive)]


def history_or_super(rule, block, beside):
    state, will_live = block[4], lives(rule, block, range(1, 26, 2))
    live = {each for each in beside if each % 2}
    if state == 6:
        return 6
    if 6 in beside and (state in (7, 8) or state >= 13):
        return 0
    if state % 2:
        survives = will_live and 6 not in beside
        return state if survives else {1: 2, 3: 4, 5: 4, 7: 8, 9: 10, 11: 12}.get(state, 0)
    if will_live:
        return {4: 3, 8: 7}.get(state) or inherited(live)
    if state == 14:
        return 0
    if state == 16 and (live or 14 in beside):
        return 14
    if state == 24 and (live or beside & {14, 18}):
        return 18
    target = {18: 22, 20: 18, 22: 20}.get(state)
    return target if target in beside else state


def inherited(live):
    top = max(live, default=0)
    if top >= 9 and live in ({top}, {top, 3 if top >= 13 else 7}):
        return top
    return 13 if live and all(state == 7 or state >= 13 for state in live) else 1


def investigator(rule, block, beside):
    state, always = block[4], {1, 2, 4, 6, 8, 10, 12, 15, 16}
    if state > 1:
        return {6: 7, 7: 6, 10: 11, 11: 10, 12: 13, 13: 12, 19: 20, 20: 19}.get(state, state)
    if state == 1:
        return 0 if beside & {2, 3, 6, 7, 14, 16} else lives(rule, block, always | {18, 20})
    if beside & {8, 9, 12, 13, 14}:
        return 1
    return 0 if beside & {15, 16} and 1 not in beside else lives(rule, block, always | {17, 19})
