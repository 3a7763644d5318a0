from bot.game.results import Feat, Highlight
from bot.game.rules import CLASSIC
from bot.game.table import Kind, Table
from bot.storage import notation
from bot.storage.games import Change
from tests.games import random_game, tiles


async def test_every_state_of_a_game_comes_back_as_it_was_saved(store):
    for seed in range(1, 16):
        before = None
        for revision, game in enumerate(random_game(seed)):
            table = Table(seed, Kind.PUBLIC, 2, 3, game, None, revision, 4.5, 6, 7.5, 8)
            table = (
                table._replace(highlight=Highlight(Feat.FIRST_SHUT, 0)) if game.is_over else table
            )
            await store.games.save(Change(before, table))
            assert await store.games.load(seed) == table
            before = table


def test_the_stored_notation_keeps_its_meaning():
    written = "1+1:2 1+1|stuck|\n||\n|skipped|\n6+3:1+8 4+4|gave_up|10 12"
    boxes = notation.read_boxes(CLASSIC, written)
    assert [(box.score, box.ending) for box in boxes] == [
        (43, "stuck"),
        (45, None),
        (45, "skipped"),
        (36, "gave_up"),
    ]
    assert boxes[3].rolls == ((6, 3), (4, 4))
    assert boxes[3].flips == (tiles(1, 8),)
    assert boxes[3].targets == (10, 12)
    assert notation.write_boxes(boxes) == written
