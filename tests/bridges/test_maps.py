import json
import random
import struct
from collections import Counter

import chklib
import pytest
from chklib.mpq import FLAG_COMPRESS, MpqArchive, read_scenario, write_scenario

import microvolve as mv
from microvolve.bridges.scx.archive import archive_of
from microvolve.bridges.scx.settings import WEAPON_IDS
from microvolve.scenario.catalogue import catalogue
from microvolve.scenario.loading import built_in_scenarios

# The sections without which OpenBW refuses a Brood War map.
REQUIRED = (
    "VER DIM ERA OWNR SIDE STR SPRP FORC VCOD MTXM THG2 MASK UNIx UPGx TECx PUNI PUPx PTEx UNIT UPRP MRGN TRIG COLR"
)
REVEALER, START = 101, 214
FIGHT = {
    "name": "caf\xe9 \u4e2d",
    "map": {"size": [1000, 640], "obstacles": [{"type": "mineral-field", "at": [512, 96]}]},
    "ours": {
        "upgrades": ["stim-packs", "terran-infantry-weapons-2"],
        "units": [{"type": "marine", "at": [200, 300], "hp": 10}, {"type": "medic", "at": [150, 300], "energy": 150}],
    },
    "theirs": {
        "units": [
            {"type": "lurker", "at": [800, 300], "state": "burrowed"},
            {"type": "reaver", "at": [800, 400], "ammo": 2},
        ]
    },
}


def opened(path):
    return chklib.Chk.from_bytes(read_scenario(path.read_bytes()))


def written(tmp_path, scenario=FIGHT, **options):
    omissions = mv.write_map(scenario, tmp_path / "fight.scx", force=True, **options)
    return opened(tmp_path / "fight.scx"), omissions


def fighters(chk):
    return [unit for unit in chklib.view_for(chk, "UNIT") if unit.type not in (REVEALER, START)]


def with_types(**types):
    units = [{"type": name, "at": [200, 100 + 50 * row]} for row, name in enumerate(types)]
    return FIGHT | {"unit_types": types, "ours": {"units": units}}


@pytest.fixture
def base(tmp_path):
    tiles, code = struct.pack("<4096H", *range(4096)), random.Random(0).randbytes(1040)
    sections = {"DIM": struct.pack("<2H", 64, 64), "ERA": b"\4\0", "VCOD": code, "MTXM": tiles, "UNIT": bytes(36)}
    (tmp_path / "base.scm").write_bytes(archive_of(sections))
    return tmp_path / "base.scm"


def test_a_map_has_the_scenarios_units_and_research(tmp_path):
    chk, omissions = written(tmp_path)
    assert omissions == []
    assert [(unit.type, unit.owner, unit.xc, unit.yc) for unit in fighters(chk)] == [
        *[(176, 11, 512, 96), (0, 0, 200, 300), (34, 0, 150, 300), (103, 1, 800, 300), (83, 1, 800, 400)]
    ]
    _, marine, medic, lurker, reaver = fighters(chk)
    assert (marine.hitpoint_percent, medic.energy_percent, lurker.state_flags, reaver.hangar_amount) == (25, 75, 2, 2)
    upgrades, techs = chklib.restrictions_for(chk, "PUPx"), chklib.restrictions_for(chk, "PTEx")
    assert [(upgrades.start_level(player, 7), techs.researched(player, 0)) for player in (0, 1)] == [(2, 1), (0, 0)]
    assert str(chklib.view_for(chk, "DIM")) == "32x22"
    assert chklib.string_table_for(chk).text(chklib.view_for(chk, "SPRP").name_string_id) == "caf\xe9 ?"


@pytest.mark.parametrize("name", built_in_scenarios())
def test_every_built_in_scenario_makes_a_whole_map_that_is_lit_unless_it_has_fog(tmp_path, name):
    scenario = mv.load_scenario(name)
    chk, _ = written(tmp_path, scenario)
    assert not chk.diagnostics
    assert all(section in chk for section in REQUIRED.split())
    armies = Counter((side, each.kind.bwapi_id) for side, army in enumerate(scenario.armies) for each in army)
    assert Counter((unit.owner, unit.type) for unit in fighters(chk) if unit.owner < 2) == armies
    lights = [(unit.xc, unit.yc) for unit in chklib.view_for(chk, "UNIT") if (unit.type, unit.owner) == (REVEALER, 1)]
    for x in range(0, scenario.ground.width, 128):
        for y in range(0, scenario.ground.height, 128):
            assert any(abs(complex(x - light[0], y - light[1])) <= 288 for light in lights) != scenario.file.fog


@pytest.mark.parametrize(("enemy", "slot", "actions"), [("advance", 5, 3), ("guard", 5, 2), ("client", 6, 2)])
def test_the_enemy_is_the_computer_or_a_second_client(tmp_path, enemy, slot, actions):
    chk, _ = written(tmp_path, enemy=enemy)
    assert chk.last("OWNR").data[:3] == bytes([6, slot, 0])
    assert len(list(chklib.view_for(chk, "TRIG")[0].used_actions())) == actions


@pytest.mark.parametrize("size", [4080, 4088, 4089])
def test_an_archive_is_of_the_one_kind_that_openbw_reads(size):
    archive = archive_of({"STR": bytes(size)})
    content = read_scenario(archive)
    assert all(flags & FLAG_COMPRESS for flags in MpqArchive(archive).block_flags())
    assert content in archive  # so no sector is in zlib's format
    assert len(content) % 4096
    assert chklib.Chk.from_bytes(content).last("STR").data == bytes(size)


def test_a_base_gives_its_ground_and_none_of_its_units(tmp_path, base):
    chk, omissions = written(tmp_path, FIGHT | {"map": {"size": [1000, 640], "border": 32}}, base=base, corner=(64, 96))
    assert omissions == []
    assert all(chk.last(name).data == opened(base).last(name).data for name in ("DIM", "ERA", "VCOD", "MTXM"))
    assert [(unit.xc, unit.yc) for unit in fighters(chk)] == [(264, 396), (214, 396), (864, 396), (864, 496)]


def test_own_types_change_what_a_map_can_and_the_rest_is_named(tmp_path):
    knight = {"based_on": "zealot", "hp": 150, "armor": 3, "damage": 20}
    chk, omissions = written(tmp_path, with_types(knight=knight, archer={"based_on": "marine", "range": 200}))
    table = chklib.settings_for(chk, "UNIx")
    assert table.customised_units() == [0, 65]
    assert [table[field][65] for field in ("hitpoints", "shield_points", "armor_level")] == [150 * 256, 60, 3]
    assert (table["base_damage"][64], table["base_damage"][0], table["upgrade_damage"][0]) == (20, 6, 1)
    assert len(omissions) == 1
    assert "ground_weapon.range" in omissions[0]
    assert set(WEAPON_IDS) == {name for name, kind in catalogue().units.items() if kind.weapons and not kind.launches}


def test_what_a_map_cannot_hold_is_said(tmp_path, microvolve):
    bunker = {"type": "bunker", "at": [200, 300], "cargo": ["marine"], "cooldown": 3}
    _, omissions = written(tmp_path, FIGHT | {"map": {"border": 32}, "ours": {"units": [bunker]}})
    assert [any(word in each for each in omissions) for word in ("flat", "passengers", "cooldowns")] == [True] * 3
    done = microvolve("map", "ramp-hold", "--out", tmp_path / "ramp.scx", "--json")
    assert json.loads(done.stdout)["omissions"] == done.stderr.splitlines() == omissions[:1]


def test_bad_input_is_refused_and_nothing_is_written(tmp_path, base):
    (tmp_path / "text.scx").write_text("no map")
    (tmp_path / "bare.scx").write_bytes(write_scenario(b""))
    (tmp_path / "cut.scx").write_bytes(base.read_bytes()[:-40])
    twins = with_types(archer={"based_on": "marine", "hp": 9}, scout={"based_on": "marine"})
    for scenario, name, options, cause in [
        (FIGHT, "out.txt", {}, r"must end in \.scx"),
        (FIGHT, "text.scx", {}, "already exists"),
        (FIGHT, "out.scx", {"enemy": "gaurd"}, "did you mean 'guard'"),
        (FIGHT, "out.scx", {"base": base, "corner": (1100, 0)}, r"reaches to \(2100, 640\), and .* is 2048 x 2048"),
        (FIGHT, "out.scx", {"base": tmp_path / "none.scx"}, r"none\.scx: cannot be read"),
        (FIGHT, "out.scx", {"base": tmp_path / "text.scx"}, r"text\.scx: is not a StarCraft map"),
        (FIGHT, "out.scx", {"base": tmp_path / "cut.scx"}, r"cut\.scx: is not a StarCraft map"),
        (FIGHT, "out.scx", {"base": tmp_path / "bare.scx"}, r"bare\.scx: lacks"),
        (twins, "out.scx", {}, "archer and scout would both be the game's marine"),
        (with_types(wall={"based_on": "marine", "armor": 300}), "out.scx", {}, "unit_types.wall: .* 300"),
    ]:
        with pytest.raises(mv.InputError, match=cause):
            mv.write_map(scenario, tmp_path / name, **options)
    assert not list(tmp_path.glob("out.*"))
    assert (tmp_path / "text.scx").read_text() == "no map"
