"""What earlier releases stored opens whole, and goes on."""

import json

import pytest
from samples import FOLDER, SAMPLES, computed, playback

from liberty import Simulation

CASES = [(folder, name) for folder in sorted(FOLDER.iterdir()) for name in SAMPLES]


@pytest.mark.parametrize(("folder", "name"), CASES, ids=lambda value: getattr(value, "name", value))
def test_a_sample_gives_its_answers(folder, name):
    answers, sample = json.loads((folder / "answers.json").read_text())[name], SAMPLES[name]
    sim = Simulation.load(folder / f"{name}.liberty")
    assert playback(sim, sample.stored) == answers["playback"]
    assert computed(sim, sample) == answers["computed"]
