from bot.storage import ledger
from tests.storage.history import fill

MANY = 2 * ledger.CHUNK + 1


async def rows_about(store, user):
    tables = ("seats", "results", "totals", "dailies", "players")
    return [
        (await store.database.report(f"SELECT count(*) FROM {t} WHERE user_id = {user}"))[0][0]
        for t in tables
    ]


async def test_deleting_a_player_goes_on_past_the_first_chunk(store):
    await fill(store, MANY)
    others = await rows_about(store, 2)
    await store.erasure.erase_player(1)
    assert await rows_about(store, 1) == [0] * 5
    assert await rows_about(store, 2) == others
    assert await store.database.report("SELECT count(*) FROM games") == [(MANY,)]


async def test_erasing_a_server_takes_all_of_it_and_nothing_else(store):
    await fill(store, 3, guild=2, first_id=10_000)
    kept = await rows_about(store, 1)
    await fill(store, MANY)
    await store.erasure.erase_server(1)
    assert await rows_about(store, 1) == kept
