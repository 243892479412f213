"""The examples, the tutorial, the benchmark and the samples in docstrings all run."""

import doctest
import importlib
import inspect
import os
import pkgutil
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest

import flocking
import meteors
import parts
import public
import schelling
import weft

PYTHON = Path(__file__).parent.parent
MODULES = ["weft", *(f"weft.{module.name}" for module in pkgutil.iter_modules(weft.__path__))]


def test_the_tutorial_prints_what_its_page_says(capsys):
    runpy.run_path(str(PYTHON / "examples" / "tutorial.py"))
    page = (PYTHON.parent / "docs" / "python-tutorial.md").read_text(encoding="utf-8")
    assert capsys.readouterr().out == "".join(re.findall(r"```text\n(.*?)```", page, re.S))


def test_the_readme_sample_prints_what_it_says(capsys):
    runpy.run_path(str(PYTHON / "examples" / "hello.py"))
    assert f"`{capsys.readouterr().out.strip()}`" in (PYTHON.parent / "README.md").read_text(encoding="utf-8")


def test_the_recipes_give_what_they_say(capsys):
    runpy.run_path(str(PYTHON / "examples" / "recipes.py"))
    assert capsys.readouterr().out.splitlines() == ["Energy(left=30.0)", "2 5.0", "[29.0, 28.0, 27.0]", "(9,)"]


def test_meteors_rewinds_out_of_a_crash_and_meets_the_same_again():
    pygame.font.init()
    screen = meteors.Screen(pygame.Surface((meteors.WIDTH, meteors.HEIGHT)), pygame.font.Font(None, 30))
    (world, schedule), history = meteors.build(screen, 1), weft.History()

    def play(frames, rewinding=False):
        world.resource(meteors.Keys).rewinding = rewinding
        for _ in range(frames):
            meteors.advance(world, schedule, history)
        schedule.present(world, 0)
        return world.resource(meteors.Game).crashed, pygame.image.tobytes(screen.surface, "RGB")

    crash = play(5000)
    assert crash[0] and not play(30, rewinding=True)[0]
    assert play(59)[0] is False and play(1) == crash


def test_meteors_starts_and_draws(tmp_path):
    command = [sys.executable, meteors.__file__, "--frames=3", f"--screenshot={tmp_path / 'frame.png'}"]
    subprocess.run(command, env={**os.environ, "SDL_VIDEODRIVER": "dummy"}, check=True)
    assert pygame.image.load(tmp_path / "frame.png").get_at((400, 520)) == pygame.Color("#6ee7ff")


def test_the_flock_aligns_alike_on_one_and_two_threads(tmp_path):
    hashes = set()
    for threads in (1, 2):
        world, schedule = flocking.build(200, 1, threads)
        for _ in range(400):
            schedule.step(world)
        hashes.add(weft.hash(world, flocking.make_schema()))
    assert len(hashes) == 1 and flocking.alignment(world) > 0.6
    flocking.plot(world, [0, 1], str(tmp_path / "flock.png"))
    assert (tmp_path / "flock.png").stat().st_size > 10_000


def test_schelling_keeps_one_household_to_a_cell_and_judges_each_by_its_neighbours():
    world, schedule = schelling.build(20, 1)
    shares = []
    for _ in range(4):
        schedule.step(world)
        shares.append(schelling.share_content(world))
    town = {divmod(household.cell, 20): household for household in world.query(schelling.Household)}
    assert len(town) == 320 and shares[0] < shares[-1] < 1
    for (row, column), household in town.items():
        around = [other.group for at, other in town.items() if max(abs(at[0] - row), abs(at[1] - column)) == 1]
        assert household.content == (around.count(household.group) / max(len(around), 1) >= 0.4)


def test_the_benchmarks_contestants_do_the_same_work(monkeypatch):
    monkeypatch.syspath_prepend(PYTHON / "bench")
    contestants = importlib.import_module("contestants")
    systems = (contestants.by_row, contestants.by_field, contestants.by_struct, contestants.compiled)
    for contestant in [contestants.with_system(system, 70) for system in systems]:
        contestant.frame()
        assert contestant.checksum() == 70 * 4 * contestants.STEP


@pytest.mark.parametrize("name", MODULES)
def test_the_samples_in_docstrings_run(name):
    class Hit(weft.Struct):
        damage: int

    def move(position: parts.Position):
        position.x += 1

    for sample in doctest.DocTestFinder().find(importlib.import_module(name), globs={}):
        given = {"weft": weft, "np": np, "world": weft.World(), "schedule": weft.Schedule(), "move": move}
        sample.globs.update(
            vars(parts), **given, schema=parts.make_schema(), Hit=Hit, Score=parts.Health, __name__=__name__
        )
        assert doctest.DocTestRunner().run(sample).failed == 0
    importlib.import_module("weft.esper").clear_database()


def test_every_public_class_and_function_has_a_docstring():
    documented = [each.fget if isinstance(each, property) else each for _, _, each in public.everything()]
    classes = [each for each in documented if inspect.isclass(each)]
    functions = [each for each in documented if inspect.isfunction(each)]
    assert [each for each in classes + functions if not each.__doc__] == []
