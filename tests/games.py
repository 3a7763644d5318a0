"""Games and boxes built for tests."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from bot.game import lobby, opponents, turns
from bot.game.box import Box, Ending
from bot.game.game import Game, Level, Rules, Seat
from bot.game.rules import CLASSIC, MODES
from tools.dice import ScriptedDice


def tiles(*numbers):
    return frozenset(numbers)


def box_with(*standing, mode=CLASSIC, targets=()):
    return Box(mode, tiles(*standing), targets=targets)


def started(players=2, **rules):
    """A game of users 1, 2, 3… in that order."""
    return turns.begin(Game(Rules(**rules), tuple(Seat(n, f"P{n}") for n in range(1, players + 1))))


def end_on(game, *standing):
    """Finish the current box with these tiles left."""
    ending = Ending.STUCK if standing else Ending.SHUT
    box = replace(game.box, standing=tiles(*standing), rolls=((6, 6),), ending=ending)
    return turns.play(game, box)


def random_game(seed):
    """Every state of a game with random rules, seats, moves and mishaps."""
    chance, dice = random.Random(seed), ScriptedDice(seed=seed)
    rules = Rules(chance.choice(list(MODES.values())), chance.randint(1, 3), chance.random() < 0.3)
    people = [Seat(n, f"P{n}") for n in range(1, chance.randint(1, 4) + 1)]
    bots = [Seat(level=chance.choice(list(Level))) for _ in range(chance.randint(0, 2))]
    states = [Game(rules, (*people, *bots))]
    game = lobby.start(states[0], 1, dice)
    while True:
        states.append(game := opponents.play_bots(game, dice))
        if game.is_over:
            return states
        user, luck = game.player.user_id, chance.random()
        if luck < 0.03:
            game = turns.give_up(game, user)
        elif luck < 0.05:
            game = turns.time_out(game)
        elif luck < 0.07:
            game = turns.leave(
                game, chance.choice([s for s in game.people if not s.has_left]).user_id
            )
        elif luck < 0.075:
            game = turns.stop(game)
        elif game.box.legal_flips:
            game = turns.flip(game, user, chance.choice(game.box.legal_flips), dice)
        else:
            game = turns.roll(game, user, chance.choice(game.box.legal_dice), dice)


random_games = st.integers(0, 2**32).map(random_game)
