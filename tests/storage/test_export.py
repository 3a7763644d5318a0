import json

import pytest

from bot.game.solver import solve
from bot.storage.export import stream_player
from bot.storage.games import Change
from bot.storage.ledger import CHUNK
from tests.storage.history import export_player, fill

MIDNIGHT = "1970-01-01T00:00:00+00:00"


async def test_every_field_of_a_download(store):
    _, pair, _ = await fill(store, 1, guild=5)
    await store.games.save(Change(pair, pair._replace(message_id=9), []))
    data, where, mode = (
        await export_player(store.database, 1),
        {"game_id": "2", "server_id": "5"},
        pair.game.rules.mode,
    )
    assert data["names"] == [{"server_id": "5", "name": "P1"}]
    assert data["boxes"][1] == {
        **where,
        "mode": "classic",
        "at": MIDNIGHT,
        "score": 45,
        "given_away": pytest.approx(
            float(45 - min(solve(mode).options(mode.full, (6, 6)).values())), abs=1e-3
        ),
    }
    assert data["group_games"] == [
        {**where, "mode": "classic", "at": MIDNIGHT, "won": True, "place": 1}
    ]
    assert data["turns_played_up_to_five"] == [
        {"server_id": "5", "turns": 3, "has_solved_a_puzzle": False}
    ]
    assert data["dailies"] == [
        {**where, "game_id": "3", "day": "2024-01-01", "total": 45, "shared": False, "points": None}
    ]
    assert data["games"][1] == {
        **where,
        "channel_id": "1",
        "message_id": "9",
        "ended_or_due_at": MIDNIGHT,
        "kind": "public",
        "mode": "classic",
        "language": None,
        "phase": "finished",
        "name": "P1",
        "roll_off": "",
        "moves": ["6+6|stuck|"],
    }


async def test_a_long_download_is_whole_and_keeps_names_readable(store):
    await fill(store, CHUNK + 1)
    store.names.see(1, 1, "さくら")
    await store.names.save()
    text = "".join([piece async for piece in stream_player(store.database.path, 1)])
    assert "さくら" in text
    assert len(json.loads(text)["dailies"]) == CHUNK + 1
