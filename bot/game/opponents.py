"""These are the computer's players. They roll the same dice as everyone, and see none early."""

from collections.abc import Callable

from bot.game import scorepad, turns
from bot.game.box import Box
from bot.game.game import Game, Level, Phase
from bot.game.rules import HIGHEST_FACE, Chance, Dice
from bot.game.solver import Choice, solve

Strategy = Callable[[Box], Choice]


def is_bots_turn(game: Game) -> bool:
    return game.phase is Phase.PLAYING and game.player.level is not None


def play_bots(game: Game, chance: Chance) -> Game:
    """Play whole turns for bots, until a person is up or the game is over."""
    while game.phase is Phase.PLAYING and (level := game.player.level):
        need = scorepad.need(game) if scorepad.plays_last(game) else None
        choose = strategy(level, chance, need.score if need else None)
        game = turns.play(game, play_out(game.box, choose, chance))
    return game


def play_out(box: Box, choose: Strategy, dice: Dice) -> Box:
    while not box.is_over:
        choice = choose(box)
        box = box.roll(dice.throw()[:choice]) if isinstance(choice, int) else box.flip(choice)
    return box


def strategy(level: Level, chance: Chance, target: int | None = None) -> Strategy:
    match level:
        case Level.EASY:
            return lambda box: easy(box, chance)
        case Level.STEADY:
            return steady
        case Level.PERFECT:
            return lambda box: perfect(box, target)


def easy(box: Box, chance: Chance) -> Choice:
    """Any legal choice."""
    choices: list[Choice] = [*box.legal_flips, *box.legal_dice]
    return chance.pick(choices)


def steady(box: Box) -> Choice:
    """The highest tile first, and one die once a single die could shut the box."""
    if flips := box.legal_flips:
        return max(flips, key=lambda flip: sorted(flip, reverse=True))
    return min(box.legal_dice) if sum(box.standing) <= HIGHEST_FACE else 2


def perfect(box: Box, target: int | None = None) -> Choice:
    """The best chance to reach the target, if there is one; then the least expected score."""
    scores = solve(box.mode).options(box.standing, box.open_roll)
    return min(solve(box.mode, target).best(box.standing, box.open_roll), key=scores.__getitem__)
