"""All that is stored about one player, for them to download."""

import json
from collections.abc import AsyncGenerator, Callable
from datetime import UTC, datetime

from bot.storage.database import Database, Row
from bot.storage.ledger import CHUNK, THOUSANDTHS


async def stream_player(database: Database, user_id: int) -> AsyncGenerator[str]:
    """JSON, a piece at a time, with a line for each record.

    Ids are strings, as many readers round large numbers. No other player is named.
    """
    key = "A line per box: each roll:flip, then |how it ended|the score needed."
    yield f'{{"user_id": "{user_id}",\n"how_to_read_moves": "{key}"'
    async with database.snapshot() as db:
        for name, (sql, describe) in _SECTIONS.items():
            yield f',\n"{name}": ['
            separator = "\n"
            async with db.execute(sql, (user_id,)) as cursor:
                while rows := await cursor.fetchmany(CHUNK):
                    yield separator + ",\n".join(json.dumps(describe(r), ensure_ascii=False) for r in rows)
                    separator = ",\n"
            yield "\n]"
    yield "}\n"


async def count_records(database: Database, user_id: int) -> dict[str, int]:
    """The size of each section that is not empty."""
    counts = {
        name: (await database.report(f"SELECT count(*) FROM ({sql})", (user_id,)))[0][0]
        for name, (sql, _) in _SECTIONS.items()
    }
    return {name: count for name, count in counts.items() if count}


def _name(row: Row) -> dict[str, object]:
    guild, name = row
    return {"server_id": str(guild), "name": name}


def _box(row: Row) -> dict[str, object]:
    game, guild, mode, at, score, lost = row
    return {
        **_where(game, guild),
        "mode": mode,
        "at": _time(at),
        "score": score,
        "given_away": lost / THOUSANDTHS,
    }


def _group_game(row: Row) -> dict[str, object]:
    game, guild, mode, at, won, place = row
    return {**_where(game, guild), "mode": mode, "at": _time(at), "won": bool(won), "place": place}


def _daily(row: Row) -> dict[str, object]:
    game, guild, day, total, shared, points = row
    return {**_where(game, guild), "day": day, "total": total, "shared": bool(shared), "points": points}


def _puzzle(row: Row) -> dict[str, object]:
    puzzle = _daily(row[:-1])
    return {"seconds": puzzle.pop("total"), "tries": row[-1], **puzzle}


def _season(row: Row) -> dict[str, object]:
    guild, month, points, is_top = row
    return {"server_id": str(guild), "month": month, "points": points, "in_first_place": bool(is_top)}


def _game(row: Row) -> dict[str, object]:
    game, guild, channel, kind, mode, phase, name, roll_off, seat, boxes, message, at, language, seats = row
    return {
        **_where(game, guild),
        "channel_id": str(channel),
        "message_id": message and str(message),
        "ended_or_due_at": _time(at),
        "kind": kind,
        "mode": mode,
        "language": language,
        "phase": phase,
        "name": name,
        "roll_off": roll_off,
        "moves": boxes.splitlines()[seat::seats],
    }


def _where(game_id: int, guild_id: int) -> dict[str, str]:
    return {"game_id": str(game_id), "server_id": str(guild_id)}


def _time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


_RESULTS = "SELECT game_id, guild_id, mode, at, {} FROM results WHERE user_id = ? AND kind = '{}'"
_DAILY = "game_id, guild_id, day, total, shared, points"
_SECTIONS: dict[str, tuple[str, Callable[[Row], dict[str, object]]]] = {
    "names": ("SELECT guild_id, name FROM players WHERE user_id = ?", _name),
    "hidden_from_boards": ("SELECT guild_id, name FROM exclusions WHERE user_id = ?", _name),
    "turns_played_up_to_five": (
        "SELECT guild_id, turns FROM newcomers WHERE user_id = ?",
        lambda row: {"server_id": str(row[0]), "turns": row[1]},
    ),
    "boxes": (_RESULTS.format("score, given_away", "box"), _box),
    "group_games": (_RESULTS.format("won, place", "game"), _group_game),
    "dailies": (f"SELECT {_DAILY} FROM dailies WHERE user_id = ? AND kind = 'daily'", _daily),
    "puzzles": (
        f"""SELECT {_DAILY}, (SELECT tries FROM games WHERE id = game_id)
        FROM dailies WHERE user_id = ? AND kind = 'puzzle'""",
        _puzzle,
    ),
    "months": (
        """SELECT guild_id, period, points, points = (
            SELECT max(points) FROM seasons WHERE guild_id = own.guild_id AND period = own.period
            AND length(period) = 7
        ) FROM (SELECT DISTINCT guild_id, substr(day, 1, 7) AS period, user_id FROM dailies WHERE user_id = ?)
        AS own JOIN seasons USING (guild_id, period, user_id)""",
        _season,
    ),
    "parties_open": (
        "SELECT id, guild_id FROM parties WHERE opener_id = ? AND NOT is_shown",
        lambda row: {**_where(*row)},
    ),
    "games": (
        """SELECT id, guild_id, channel_id, kind, mode, phase, name, roll_off, number, boxes, message_id,
            deadline, language, (SELECT count(*) FROM seats WHERE game_id = id)
        FROM seats JOIN games ON id = game_id WHERE user_id = ?""",
        _game,
    ),
}
