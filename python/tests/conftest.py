import os
import sys
from pathlib import Path

import hypothesis
import pytest

import weft

sys.path.append(str(Path(__file__).parent.parent / "examples"))

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("WEFT_EXAMPLES", "150")),
    suppress_health_check=list(hypothesis.HealthCheck),
)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def world():
    return weft.World()


@pytest.fixture
def schedule():
    return weft.Schedule()


@pytest.fixture
def run(world, schedule):
    """Adds systems to the update stage, and runs a frame of one second."""

    def run(*systems):
        for system in systems:
            schedule.add(weft.stage.update, system)
        schedule.run(world, 1)

    return run
