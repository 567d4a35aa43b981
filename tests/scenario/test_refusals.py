"""A bad scenario is refused with its source, the field and the cause."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import microvolve as mv
from microvolve import limits
from microvolve.files import read_toml
from tests.fixtures import FOLDER
from tests.fixtures.scenarios import duel, group, side

NAN = float("nan")
WALL = {"walls": [[380, 480, 420, 520]]}


def archer(**keys):
    return duel(group("archer"), unit_types={"archer": {"based_on": "marine", **keys}})


def many_types(count):
    types = {f"t{number}": {"based_on": "marine"} for number in range(count)}
    return duel(side(*map(group, types)), unit_types=types)


REFUSALS = [
    (duel(max_frames="2500"), "max_frames: must be a whole number, not '2500'"),
    (duel(max_frames=True), "max_frames: must be a whole number, not True"),
    (duel(max_frames=NAN), "max_frames: must be a whole number, not nan"),
    (duel(max_frames=0), "max_frames: must be at least 1, not 0"),
    (duel(max_frames=limits.MAX_FRAMES + 1), "max_frames: must be at most 100000"),
    (duel(max_frames=16**5000), "max_frames: must be at most 100000, not a number that large"),
    (duel(latency=-1), "latency: must be at least 0, not -1"),
    (duel(latency=limits.MAX_LATENCY + 1), "latency: must be at most 24"),
    (duel(jitter=257), "jitter: must be at most 256"),
    (duel(rotation=129), "rotation: must be at most 128"),
    (duel(swap_ends="yes"), "swap_ends: must be true or false"),
    (duel(fitness="survivl"), "fitness: unknown fitness 'survivl'; did you mean 'survival'?"),
    (duel(name="a\x1b[2J"), r"name: must be one line with no control characters, not 'a\x1b[2J'"),
    (duel(max_frame=9), "unknown key 'max_frame'; did you mean 'max_frames'?"),
    (duel(max_frames=9, MaxFrames=9), "the key 'max_frames' is given twice"),
    (duel(version=2, weather="rain"), "version: this file has format 2, and needs a newer microvolve"),
    (duel(map=[1]), "map: must be a table"),
    (duel(map={"size": [8193, 2048]}), "map.size[0]: must be at most 8192"),
    (duel(map={"size": [2048, 255]}), "map.size[1]: must be at least 256"),
    (duel(map={"size": [2048]}), "map.size: must have at least 2 items"),
    (duel(map={"border": 1024}), "map.border: 1024 px leaves no ground"),
    (duel(map={"walls": [[50, 0, 40, 90]]}), "map.walls[0]: must be [left, top, right, bottom]"),
    (duel(map={"walls": [[0, 0, 7, 90]]}), "map.walls[0]: must be [left, top, right, bottom], at least 8 px"),
    (duel(map={"walls": [[0, 0, 9, 2049]]}), "map.walls[0]: reaches outside"),
    (duel(map={"walls": [[0, 0, 9, 9]] * 65}), "map.walls: must have at most 64 items"),
    ({"ours": side(group())}, "theirs: is required"),
    (duel(theirs=side()), "theirs.units: must have at least 1 item"),
    (duel({"type": "marine"}), "ours.units[0].at: is required"),
    (duel(group(cuont=3)), "ours.units[0]: unknown key 'cuont'; did you mean 'count'?"),
    (duel(group("marien")), "ours.units[0].type: unknown unit 'marien'; did you mean 'marine'?"),
    (duel(group("Protoss_Scarab")), "ours.units[0].type: a scarab exists only once launched"),
    (duel(group(count=0)), "ours.units[0].count: must be a whole number from 1 to 512"),
    (duel(group(count=2.5)), "ours.units[0].count: must be a whole number from 1 to 512"),
    (duel(group(count=10**12)), "ours.units[0].count: must be a whole number from 1 to 512"),
    (duel(group(count=[5, 2])), "ours.units[0].count: [fewest, most] is the wrong way round"),
    (duel(side(group(count=[1, 512]), group())), "ours.units: 513 units is over the limit of 512"),
    (duel(group(heading=256)), "ours.units[0].heading: must be at most 255"),
    (duel(group(at=(-1, 5))), "ours.units[0].at[0]: must be at least 0"),
    (duel(group(at=(400, 2038))), "ours.units[0]: at: a marine at (400, 2038) would be off the 2048 x 2048 map"),
    (duel(group("wraith", (3000, 99))), "ours.units[0]: at: a wraith at (3000, 99) would be off the"),
    (duel(group(at=(71, 500)), map={"border": 64}), "ours.units[0]: at: a marine at (71, 500) would be inside the"),
    (duel(map=WALL), "ours.units[0]: at: a marine at (400, 500) would be inside map.walls[0]"),
    (duel(group(at=(50, 50), count=100)), "ours.units[0]: at: no room for 100 units"),
    (duel(group(hp=41)), "ours.units[0]: hp: 41 is more than the 40 that a marine has"),
    (duel(group(hp=0)), "ours.units[0].hp: must be at least 1"),
    (duel(group(shields=1)), "ours.units[0]: shields: 1 is more than the 0"),
    (duel(group(cooldown=-1)), "ours.units[0].cooldown: must be at least 0"),
    (duel(group(task="move")), "ours.units[0]: goal: is required for the task 'move'"),
    (duel(group(formation="line")), "ours.units[0]: goal: is required for a formation"),
    (duel(side(group(formation="line"), goal=[99, 99])), "ours.units[0]: formation: needs a `goal` in the same"),
    (duel(theirs=side(group(at=(900, 500)), goal=[400, 500]), map=WALL, ours=group(at=(99, 99))), "theirs.goal: a"),
    (duel(group(count=60, goal=[900, 500], formation="line")), "ours.units[0].goal: there is no room for a line"),
    (duel(side(group(), upgrades=["u-238-shell"])), "ours.upgrades[0]: unknown upgrade 'u-238-shell'; did you mean"),
    (duel(side(group(), upgrades=["zerg-carapace-4"])), "ours.upgrades[0]: zerg-carapace has no level 4"),
    (duel(side(group(), upgrades=["zerg-carapace-0"])), "ours.upgrades[0]: zerg-carapace has no level 0"),
    (duel(side(group(), upgrades=["zerg-carapace", "zerg-carapace-2"])), "ours.upgrades[1]: zerg-carapace is given"),
    (duel(side(group(), upgrades="antennae")), "ours.upgrades: must be a list"),
    (archer(speed=NAN), "unit_types.archer.speed: must be a finite number"),
    (archer(speed=17), "unit_types.archer.speed: must be at most 16"),
    (archer(hp=-5), "unit_types.archer.hp: must be at least 1"),
    (archer(box=[4, 4, 4, 65]), "unit_types.archer.box[3]: must be at most 64"),
    (archer(size="huge"), "unit_types.archer.size: unknown size 'huge'"),
    (archer(acceleration=1), "unit_types.archer: acceleration: marine has no inertia"),
    (archer(based_on="archer"), "unit_types.archer.based_on: unknown unit 'archer'"),
    (archer(based_on="overlord", damage=5), "unit_types.archer: damage: overlord has no weapon"),
    (archer(based_on="zealot", air_weapon={"damage": 5}), "unit_types.archer: air_weapon: zealot has no such weapon"),
    (archer(based_on="siege-tank-sieged", range=32), "unit_types.archer: range: must be more than"),
    (archer(based_on="sunken-colony", speed=2), "unit_types.archer: speed: sunken-colony cannot move"),
    (archer(based_on="zergling", speed=16), "ours.units[0].type: its longest step is 25.8"),
    (duel(unit_types={"a": {"based_on": "marine"}, "A": {"based_on": "marine"}}), "unit_types"),
    (duel(unit_types={"a\nb": {"based_on": "marine"}}), r"unit_types.a\nb: must be one line"),
    (many_types(limits.MAX_SIDE_TYPES + 1), "ours.units[32].type: a side may have at most 32 unit types"),
]


@pytest.mark.parametrize(("table", "message"), REFUSALS, ids=[message[:50] for _, message in REFUSALS])
def test_the_message_names_source_field_and_cause(table, message):
    with pytest.raises(mv.InputError) as refusal:
        mv.Scenario(table, "my.toml")
    assert str(refusal.value).startswith(f"my.toml: {message}")


def test_a_crowd_that_cannot_fit_is_refused():
    crowd = group("ultralisk", (128, 128), count=100, spacing=0)
    with pytest.raises(mv.InputError, match=r"ours\.units\[0\]: there is no room to place the group"):
        mv.fight(duel(crowd, group(at=(30, 30)), map={"size": [256, 256]}), "hold", "hold")


def test_the_limits_themselves_are_accepted():
    size, most = limits.MAX_MAP_PX, limits.MAX_SIDE_UNITS
    scenario = duel(group(count=most, at=(900, 900)), group(at=(size - 9, size - 11)), map={"size": [size, size]})
    assert mv.fight(scenario | {"max_frames": 1}, "hold", "hold", games=1).ours.survivors == most


def places_in(value):
    """Every (container, key) in a table."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places_in(value[key])


@settings(max_examples=300)
@given(
    st.data(),
    st.recursive(
        st.one_of(st.booleans(), st.integers(-9, 9000), st.integers(), st.floats(), st.text(), st.dates()),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(), inner, max_size=2),
        max_leaves=4,
    ),
)
def test_any_value_anywhere_is_accepted_or_refused_in_one_line(data, value):
    table = read_toml(FOLDER / "scenario-1.toml")
    places = list(places_in(table))
    container, key = places[data.draw(st.integers(0, len(places) - 1))]
    container[key] = value
    try:
        scenario = mv.Scenario(table, "my.toml")
    except mv.InputError as refusal:
        assert str(refusal).startswith("my.toml: ")
        assert str(refusal).isprintable()
    else:
        assert mv.Scenario(scenario.to_dict()).armies == scenario.armies
