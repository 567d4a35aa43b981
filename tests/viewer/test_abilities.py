"""Spells, hidden units and fog, as a replay records and shows them."""

import io
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageColor

import microvolve as mv
from microvolve.engine.view.light import is_lit
from microvolve.games.fight import pair
from microvolve.scenario.ability_specs import ZONES
from microvolve.scenario.traits import EFFECTS, TRAITS, Trait
from microvolve.viewer import marks
from microvolve.viewer.palette import FIELD, PLAYERS, mix
from microvolve.viewer.replay.lives import lives_of
from microvolve.viewer.spells import spell_looks
from tests.fixtures.scenarios import duel, group, match_after, side

STORM = duel(
    side(group("high-templar", energy=200), group("dark-archon", (500, 560), energy=60), upgrades=["psionic-storm"]),
    side(group("marine", (740, 500), count=6), group("ghost", (760, 620), energy=200)),
    max_frames=200,
)
DROP = duel(
    side(group("reaver", ammo=5), group("bunker", (300, 300), cargo=["marine", "marine"])),
    group("zealot", (750, 500), count=4),
    max_frames=300,
)
NIGHT = duel(group("marine", (300, 300)), group("zealot", (1500, 900)), fog=True, swap_ends=True, max_frames=150)
GAMES = {"storm": STORM, "drop": DROP, "night": NIGHT}


@cache
def game(name):
    return mv.replay(GAMES[name], "advance", "hold")


def casts_by_name(name):
    looks = spell_looks(pair(GAMES[name], "advance", "hold").arena)
    return {looks[cast.ability].name: cast for cast in reversed(game(name).recording.casts)}


def opened(tab, tmp_path, name, fragment):
    game(name).save(tmp_path / "x.html")
    tab.open(tmp_path / "x.html", fragment)


def test_every_effect_and_zone_has_a_mark_of_its_own():
    assert {int(TRAITS[name]) for name in EFFECTS} <= set(marks.effect_marks())
    assert [zone for zone in ZONES if not marks.zone_mark(zone)] == ["none"]
    assert len({mark.parts for mark in marks.all_marks()}) == len(marks.all_marks())


def test_each_cast_is_recorded_on_the_frame_that_pays_for_it():
    recording, casts = game("storm").recording, casts_by_name("storm")
    paid = np.argwhere(np.diff(recording.columns["energy"][:, :2], axis=0) * recording.alive[1:, :2] < 0)
    assert sorted((cast.frame - 1, cast.caster) for cast in recording.casts) == sorted(map(tuple, paid.tolist()))
    assert set(casts) == {"Psionic Storm", "Feedback"}
    assert (casts["Feedback"].target, casts["Feedback"].land_frame) == (8, casts["Feedback"].frame)


def test_a_slot_that_is_used_again_holds_one_life_after_another():
    recording = game("drop").recording
    lives = lives_of(recording)
    scarabs = [life for life in lives if life.born]
    assert (
        len(scarabs)
        == 5 - recording.columns["ammo"][recording.alive[:, 0], 0][-1]
        > len({each.slot for each in scarabs})
    )
    assert sum(life.end - life.born for life in lives) == recording.alive.sum()
    assert recording.totals("alive")[:, -1].tolist() == [
        game("drop").result.ours.survivors,
        game("drop").result.theirs.survivors,
    ]


@pytest.mark.parametrize("number", [0, 1])
def test_the_fog_is_what_each_player_could_see(number):
    fog = mv.replay(NIGHT, "advance", "hold", game=number).recording.fog
    match = match_after(NIGHT, 140, "advance", "hold", number)
    for player in range(2):
        tiles = range(0, 2048, 32)
        lit = [[is_lit(match.game.world, player ^ number, x, y) for x in tiles] for y in tiles]
        assert fog.lit(player, 140).tolist() == lit
    assert not np.array_equal(fog.lit(0, 140), fog.lit(0, 0))


def test_a_gif_shows_our_fog():
    colours = Image.open(io.BytesIO(game("night").to_gif(last=0))).convert("RGB").getcolors()
    counts = {colour: count for count, colour in colours}
    assert counts[ImageColor.getrgb(mix("#000000", marks.FOG_OPACITY))] > counts[ImageColor.getrgb(FIELD["ground"])] > 0
    assert ImageColor.getrgb(PLAYERS[0]) in counts


def test_the_page_tells_of_spells_and_of_deaths_by_them(tab, tmp_path):
    lives, storm = lives_of(game("storm").recording), casts_by_name("storm")["Psionic Storm"]
    victim = next(life for life in lives if life.killer == 0)
    opened(tab, tmp_path, "storm", f"#frame={victim.end}&unit={victim.slot}")
    assert tab.text("#facts dd").split("\n")[:2] == ["High Templar #0", "Psionic Storm"]
    assert "Psionic Storm: hurts all" in tab.text("#key")
    assert np.ptp(tab.points_in("#dfe8ff"), axis=0).max() > 40  # its lightning
    tab.go_to("#frame=999&unit=8")
    tab.wait_for("#unit-name", "Ghost #8")
    assert tab.text("#facts dd").split("\n")[:2] == ["Dark Archon #1", "Feedback"]
    tab.go_to(f"#frame={storm.frame - 1}&unit=0")
    tab.wait_for("#unit-name", "High Templar #0")
    assert tab.text("#reason").startswith("using Psionic Storm on Marine")
    assert "200 / 200" in tab.text("#facts")


def test_the_page_tells_of_passengers_and_scarabs(tab, tmp_path):
    recording = game("drop").recording
    assert recording.columns["status"][0, 2] == Trait.CARRIED
    opened(tab, tmp_path, "drop", "#frame=0&unit=1")
    assert tab.text("#facts .links button").split("\n") == ["Marine #2", "Marine #3"]
    tab.click("#facts .links button:first-child")
    assert tab.text("#reason") == "riding in Bunker"
    victim = next(life for life in lives_of(recording) if recording.players[life.slot] == 1 and life.killer >= 0)
    tab.go_to(f"#frame={victim.end}&unit={victim.slot}")
    tab.wait_for("#reason", f"killed by Scarab #{victim.killer} on frame {victim.end}")
    assert "Reaver #0" in tab.text("#facts")
    assert "Scarab" not in tab.text("#legend")


def test_the_page_shows_either_sides_sight_or_everything(tab, tmp_path):
    opened(tab, tmp_path, "night", "#frame=0&view=900,600,1700&switch=trails")
    for button, solid, lit_side in [(None, [True, False], -1), ("their", [False, True], 1), ("their", [True, True], 0)]:
        if button:
            tab.click(f"#switch-{button}-sight")
        assert [len(tab.points_in(colour)) > 0 for colour in PLAYERS] == solid
        off_centre = tab.points_in(FIELD["ground"])[:, 0].mean() - tab.point("#field")[0]
        assert round(off_centre / 300) == lit_side
