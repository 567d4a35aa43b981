"""Objectives in replays and reports."""

import io

import numpy as np
import pytest
from PIL import Image

import microvolve as mv
from tests.fixtures.scenarios import duel, group, side

HOLD = {"hold": {"at": [400, 500], "radius": 96, "frames": 60}, "protect": "marine"}


def held(objective=HOLD, **keys):
    return duel(side(group(), objective=objective), group(at=(800, 500)), max_frames=90, **keys)


def test_the_page_keeps_the_score_of_whoever_has_the_objective(visit, tmp_path):
    expect = pytest.importorskip("playwright.sync_api").expect
    mv.replay(held(swap_ends=True), "hold", "hold", game=1).save(tmp_path / "replay.html", frame=25)
    page = visit(tmp_path / "replay.html")
    expect(page.locator("#counters .theirs")).to_have_text(["held 25 of 60 frames", "lost 0 protected, of 0 allowed"])
    expect(page.locator("#key")).to_contain_text("An area to hold")


def test_a_gif_draws_the_area():
    pictures = []
    for radius in (96, 64):
        objective = {"hold": HOLD["hold"] | {"radius": radius}}
        gif = mv.replay(held(objective), "hold", "hold").to_gif(last=1)
        pictures.append(np.asarray(Image.open(io.BytesIO(gif)).convert("RGB")))
    assert (pictures[0] != pictures[1]).any(axis=2).sum() > 500


def test_the_report_gives_the_objective_and_its_progress(tmp_path):
    mv.evolve(held(), "kite", "hold", budget=100, held_out=False, out=tmp_path, threads=1)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Our objective: hold the 96 px round (400, 500) for 60 frames, losing no marine. Our progress:" in page
