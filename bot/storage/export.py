"""All that is stored about one player, for them to download."""

from datetime import UTC, datetime

from bot.storage.database import Database, Row
from bot.storage.ledger import THOUSANDTHS


async def export_player(database: Database, user_id: int) -> dict[str, object]:
    """Ready for JSON. Ids are strings, as many readers round large numbers. No other player is named."""

    async def select(columns: str, rest: str) -> list[Row]:
        return await database.report(f"SELECT {columns} FROM {rest} WHERE user_id = ?", (user_id,))

    names = await select("guild_id, name", "players")
    results = await select("game_id, guild_id, mode, at, score, given_away, won", "results")
    dailies = await select("game_id, guild_id, day, total, shared", "dailies")
    games = await select(
        """id, guild_id, channel_id, kind, mode, phase, name, roll_off, number, boxes, message_id, deadline,
        (SELECT count(*) FROM seats WHERE game_id = id)""",
        "seats JOIN games ON id = game_id",
    )
    return {
        "user_id": str(user_id),
        "how_to_read_moves": "A line per box: each roll:flip, then |how it ended|the score needed.",
        "names": [{"server_id": str(guild), "name": name} for guild, name in names],
        "boxes": [
            {
                **_where(game, guild),
                "mode": mode,
                "at": _time(at),
                "score": score,
                "given_away": lost / THOUSANDTHS,
            }
            for game, guild, mode, at, score, lost, _ in results
            if score is not None
        ],
        "group_games": [
            {**_where(game, guild), "mode": mode, "at": _time(at), "won": bool(won)}
            for game, guild, mode, at, _, _, won in results
            if won is not None
        ],
        "dailies": [
            {**_where(game, guild), "day": day, "total": total, "shared": bool(shared)}
            for game, guild, day, total, shared in dailies
        ],
        "games": [_game(row) for row in games],
    }


def _game(row: Row) -> dict[str, object]:
    game, guild, channel, kind, mode, phase, name, roll_off, seat, boxes, message, at, seats = row
    return {
        **_where(game, guild),
        "channel_id": str(channel),
        "message_id": message and str(message),
        "ended_or_due_at": _time(at),
        "kind": kind,
        "mode": mode,
        "phase": phase,
        "name": name,
        "roll_off": roll_off,
        "moves": boxes.splitlines()[seat::seats],
    }


def _where(game_id: int, guild_id: int) -> dict[str, str]:
    return {"game_id": str(game_id), "server_id": str(guild_id)}


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
