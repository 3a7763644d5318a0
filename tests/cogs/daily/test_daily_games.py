"""Each game in `DAILY_GAMES` has all the parts that are kept elsewhere."""

import pytest

from bot.game.boards import Board
from bot.game.daily import DAILY_GAMES
from bot.ui import buttons
from bot.ui.looks import LOOKS
from tests.world import text

pytestmark = pytest.mark.parametrize("game", DAILY_GAMES.values(), ids=lambda game: game.kind.value)


async def test_it_has_a_board(world, game):
    assert Board(game.kind).is_daily
    assert game.title in text(await world.slash(world.ada, "leaderboard", board=game.kind.value))


def test_it_has_a_dated_look_with_no_hint_and_no_second_go(game):
    look = LOOKS[game.kind]
    assert look.title == game.title
    assert look.is_dated
    assert not look.has_hint
    assert not look.has_again


async def test_its_button_and_its_command_each_open_it_in_private(world, game):
    button = buttons.write(buttons.OPENS_DAILY_GAME[game.kind])
    pressed = await world.press(world.bob, await world.slash(world.ada, "start"), button)
    for card in (pressed, await world.slash(world.cy, game.kind.value)):
        assert card.ephemeral
        assert game.title in text(card)
