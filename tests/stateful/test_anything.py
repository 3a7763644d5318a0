"""People do anything, in any order, and every check in `Club.check` holds after each thing they do.

    STATEFUL_SECONDS=600 STATEFUL_SEED=100 pytest -s tests/stateful

tries seed after seed for that long. A failure names its seed and lists what was done. Nothing is
shrunk.
"""

import os
import random
import time
from collections import Counter
from itertools import count, cycle

import pytest
from hypothesis import HealthCheck, Phase, seed, settings, strategies as st
from hypothesis.internal.conjecture import providers
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from tests.stateful import mischief, players, stories
from tests.stateful.club import Club
from tests.stateful.runner import Runner

FIRST_SEED = int(os.environ.get("STATEFUL_SEED", "0"))
SECONDS = float(os.environ.get("STATEFUL_SECONDS", "0"))
SETTINGS = settings(
    max_examples=4,
    stateful_step_count=30,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
    report_multiple_bugs=False,
)
LUCK = st.integers(0, 2**32)
MISCHIEF = [
    *[mischief.any_command] * 4,
    *[mischief.any_control] * 4,
    *[mischief.old_button] * 3,
    *[mischief.double_tap] * 2,
    *[players.play_a_little] * 4,
    *[players.interfere] * 2,
    *[mischief.pass_time] * 2,
    mischief.delete_card,
]


class Evening(RuleBasedStateMachine):
    """Hypothesis picks a rule and a number.

    The number picks among what is on the screen by then.
    """

    def __init__(self, caplog, run_seed, tally):
        super().__init__()
        self.caplog, self.run_seed, self.tally, self.runner = caplog, run_seed, tally, None
        self.has_failed = False

    @initialize(luck=LUCK)
    def arrive(self, luck):
        self.rng = random.Random(f"{self.run_seed} {luck}")
        self.kinds = cycle(self.rng.sample(players.KINDS, len(players.KINDS)))
        self.runner = Runner(Club.open(self.caplog, self.rng.getrandbits(32)))
        self.club = self.runner.value
        self.play_a_game(luck)

    @rule(luck=LUCK)
    def play_a_game(self, luck):
        self._do(luck, players.play_through, next(self.kinds))
        self.meddle(luck)

    @rule(luck=LUCK)
    def begin_a_game(self, luck):
        self._do(luck, players.open_game, self.rng.choice(players.KINDS))
        self._do(luck, players.play_a_little)
        self.meddle(luck)

    @rule(luck=LUCK)
    def meddle(self, luck):
        for action in self.rng.choices(MISCHIEF, k=4):
            self._do(luck, action)

    @rule(luck=LUCK)
    def live_through_a_story(self, luck):
        self._do(luck, self.rng.choice(list(stories.STORIES.values())))
        self.meddle(luck)

    @rule(luck=LUCK)
    def let_time_pass(self, luck):
        self._do(luck, mischief.pass_time)
        self.meddle(luck)

    def _do(self, luck, action, *arguments):
        self.rng.seed(f"{self.rng.random()} {luck}")
        self._run(action(self.club, self.rng, *arguments))

    def _run(self, work):
        try:
            self.runner.run(work)
        except Exception as error:
            self.has_failed = True
            error.add_note("\n".join([f"STATEFUL_SEED={self.run_seed}, after:", *self.club.trail]))
            raise

    def teardown(self):
        if not self.runner:
            return
        try:
            if not self.has_failed:
                self._run(self.club.pass_time("wait", 5))
                assert not [card.id for card in self.club.cards() if self.club.is_pending(card.id)]
        finally:
            self.tally.update(self.club.seen, steps=len(self.club.trail))
            self.runner.close()


def test_whatever_people_do_the_bot_stays_true(caplog, monkeypatch):
    # Hypothesis also draws numbers from the loaded modules, so other tests would change a seed's
    # run.
    monkeypatch.setattr(providers, "_get_local_constants", providers.Constants)
    tally, began = Counter(), time.monotonic()
    for run_seed in count(FIRST_SEED):
        machine = seed(run_seed)(lambda run_seed=run_seed: Evening(caplog, run_seed, tally))
        run_state_machine_as_test(machine, settings=SETTINGS)
        print(f"seed {run_seed}, {time.monotonic() - began:.0f} s: {dict(tally)}")
        if time.monotonic() - began >= SECONDS:
            break


async def test_the_players_reach_the_end_of_every_kind_of_game(caplog):
    """So the checks above cannot pass merely because nobody finds the buttons any more."""
    rng = random.Random(0)
    async with Club.open(caplog, 0) as club:
        for kind in (*players.KINDS, "finale"):
            for _ in range(5):
                if not club.seen[kind]:
                    await players.play_through(club, rng, "party" if kind == "finale" else kind)
        checks = ("finale", "options", "points", "undo", "hint", "solution")
        assert not [each for each in (*players.KINDS, *checks) if not club.seen[each]]


@pytest.mark.parametrize("outcome", stories.STORIES)
async def test_each_story_reaches_the_check_that_it_is_for(caplog, outcome):
    rng = random.Random(0)
    async with Club.open(caplog, 0) as club:
        for _ in range(5):
            if not club.seen[outcome]:
                await stories.STORIES[outcome](club, rng)
        assert club.seen[outcome]
