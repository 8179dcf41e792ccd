from tests.tiles.universes import to_cells, to_planes
from wlgol.life.engines.runner import Runner
from wlgol.life.rule import RuleFile, dynamics_of, find_rule

HEAD = "@RULE Test\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n"


def rule_from(text, name="Test"):
    file_name = name.partition(":")[0] + ".rule"
    return find_rule(name, embedded={file_name: RuleFile(text, file_name)}.get)


def advanced(rule, cells, count, engine="auto"):
    dynamics = dynamics_of(rule)
    planes, done = Runner(engine).advance(dynamics, to_planes(cells, dynamics), 0, count)
    assert done == count
    return to_cells(planes)
