"""Compares the database with what players were shown."""

import asyncio
import re
from collections import Counter
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from tools.chaos import stored
from tools.chaos.club import Club, require
from tools.chaos.dailies import DailyAudit
from tools.chaos.outbox import OutboxAudit
from tools.chaos.regulars import (
    Confirmation,
    DailyPlayers,
    Leavers,
    Puzzlers,
    Regulars,
    Resetters,
    Strangers,
    move_on,
)
from tools.chaos.stored import Recount
from tools.wire import player
from tools.wire.messages import EPHEMERAL, Json, buttons, text
from tools.wire.standin import until

_COLUMNS = ("boxes", "points", "shuts", "given_away", "games", "wins")
_LIVE = """SELECT message_id FROM games WHERE phase IN ('lobby', 'playing') AND {here}
    UNION SELECT message_id FROM parties WHERE stage NOT IN ('finished', 'stopped') AND {here}"""
_BOARDS = {
    "average": ("points", 1),
    "skill": ("given_away", 1000),
    "wins": ("wins", 0),
    "shuts": ("shuts", 0),
}


class Audit:
    def __init__(self, club: Club, *, follows_release: bool = False) -> None:
        """`follows_release` says that an earlier release began the database."""
        self._club, self._discord = club, club.discord
        self.dailies, self.outbox = (
            DailyAudit(club),
            OutboxAudit(club, follows_release=follows_release),
        )
        self.recorded: set[int] = set()
        """The cards on which a deletion or a reset was recorded."""
        self._moves: dict[int, str] = {}
        self._restored: dict[int, int] = {}
        """The revision of each game that the last restore left."""
        self._checked: dict[str, Json] = {}

    def start_again(self, recorded: set[int]) -> None:
        """Take a restored database as given. `recorded` is from before its backup was made."""
        self.recorded = recorded | {card for (card,) in self.query("SELECT card_id FROM erasures")}
        self._moves, self._checked = {}, dict(self._discord.rest.messages)
        # Start takes any revision, so on a card that is ahead of its lobby it uses up a later one.
        self._restored = dict(self.query("SELECT id, revision + (phase = 'lobby') FROM games"))
        homes = {str(message) for (message,) in self.query(_LIVE.format(here="message_id"))}
        for channel in self._club.channels:
            channel.start_again(homes)
            channel.confirmed = [each for each in channel.confirmed if each.card in self.recorded]
        self.dailies.start_again()
        self.outbox.start_again()
        self.at_rest()

    def query(self, sql: str) -> list[Any]:
        return stored.query(self._discord.database, sql)

    def moves(self) -> None:
        """Nothing shown is lost, no click counted twice, and no saved move has changed."""
        saved = {
            row[0]: row[1:]
            for row in self.query("SELECT id, revision, phase, boxes, mode FROM games")
        }
        for game, moves in self._moves.items():
            _, phase, boxes, _ = saved.get(game, (0, "closed", "", ""))
            if phase == "closed" and any(
                game in each.clicked for each in self._club.every(DailyPlayers)
            ):
                continue  # midnight came first, so it has no result
            kept = (
                moves.rpartition("\n")[0] if phase == "stopped" else moves
            )  # a stop drops the box in play
            require(boxes.startswith(kept), f"game {game} is {phase} {boxes!r}, and began {kept!r}")
        if any(channel.confirmed for channel in self._club.channels):
            self.recorded |= {card for (card,) in self.query("SELECT card_id FROM erasures")}
        for channel in self._club.channels:
            for game, clicked in channel.clicked.items():
                revision, phase, boxes, _ = saved.get(
                    game, (0, "closed", "", "")
                )  # the upkeep clears those
                most = (
                    self._restored.get(game, 1)
                    + len(clicked)
                    + channel.outside_changes
                    + (phase == "closed")
                )
                if revision > most:
                    raise AssertionError(
                        f"game {game} of {type(channel).__name__} moved twice at once: "
                        f"{saved[game]}, "
                        f"after clicks on {sorted(clicked)}, restored at {self._restored.get(game)}"
                    )
                if boxes and not isinstance(channel, Puzzlers):  # who start over
                    self._moves[game] = boxes.rsplit("|", 2)[0]
                else:
                    self._moves.pop(game, None)
        for message in self._discord.rest.messages.values():
            if self._checked.get(message["id"]) is not message:
                self._checked[message["id"]] = message
                _check_card(message, saved, self._discord.today)
        self.dailies.note_results()

    def at_rest(self) -> dict[str, int]:
        """The checks that hold whenever the bot is killed. Returns how much it has sent unasked."""
        self.moves()
        self.dailies.check_stored(self._deleted())
        return self.outbox.nothing_is_doubled(self.dailies)

    def screens_are_current(self) -> None:
        """Every public table shows exactly its saved position."""
        saved = dict(self.query("SELECT id, revision FROM games"))
        public = [
            each for each in self._discord.rest.messages.values() if not each["flags"] & EPHEMERAL
        ]
        for game, revision in filter(None, map(move_on, public)):
            require(
                saved[game] == revision, f"game {game} shows revision {revision}, not {saved[game]}"
            )

    async def all(self, *, of_each: bool = False) -> str:
        """Finish every game, check everything, and say how much was played.

        `of_each` allows no zero.
        """
        await self.outbox.nothing_is_unsent()
        await asyncio.gather(*map(self._finish, self._club.channels))
        await until(lambda: not self.query("SELECT 1 FROM erasures WHERE done_at IS NULL"))
        await self.outbox.nothing_is_unsent()
        self.moves()
        await self.dailies.check_standings()
        sent, deleted = self.at_rest(), self._deleted()
        self.dailies.check_cards()
        self.nothing_is_left_of(deleted)
        require(self.query("PRAGMA integrity_check") == [("ok",)], "the integrity check failed")
        recount, resets = Recount(self._discord.database), self._resets()
        tally = recount.tally({community: max(ids, default=0) for community, ids in resets.items()})
        self._check_totals(tally)
        for community, channel in {
            each.guild or each.channel: each for each in self._club.channels
        }.items():
            await self._check_boards(
                channel, {u: own for (c, u), own in tally.items() if c == community}
            )
        require(not self._discord.rest.faults, self._discord.rest.faults)
        require(
            "Traceback" not in self._discord.log, self._discord.log.partition("Traceback")[2][:3000]
        )
        counts = {
            "games": len(recount.games),
            "counted boxes": sum(own["boxes"] for own in tally.values()),
            "parties": self.check_parties(recount),
            "puzzles": sum(each.kind == "puzzle" for each in self.dailies.results.values()),
            **sent,
            "taps on a redrawn card": sum(each.late_taps for each in self._club.channels),
            "deletions": len(deleted),
            "resets": sum(map(len, resets.values())),
        }
        require(
            all(counts.values()) if of_each else counts["counted boxes"],
            f"too little happened: {counts}",
        )
        return ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)

    def check_parties(self, recount: Recount) -> int:
        """Nobody entered twice, and each scoreboard names the winners that the stored moves
        give.
        """
        twice = """SELECT 1 FROM games JOIN seats ON game_id = id
            WHERE party_id AND user_id GROUP BY party_id, user_id HAVING count(*) > 1"""
        require(not self.query(twice), "somebody entered a party twice")
        for party, message in self.query(
            "SELECT id, message_id FROM parties WHERE stage = 'finished'"
        ):
            shown = "".join(re.findall("🏆.*", text(self._discord.rest.messages[str(message)])))
            named = {player.user_named(name) for name in re.findall(r"player\d+", shown)}
            winners = recount.winners(party)
            require(
                named <= winners and len(named) >= min(len(winners), 4),
                f"party {party} ends {shown!r}",
            )
        return len(recount.parties)

    async def _finish(self, channel: Regulars) -> None:
        """Play on until the channel has nothing left in play, which fails if anything is stuck."""
        here = f"channel_id = {channel.channel} AND message_id"
        live = _LIVE.format(here=here)
        channel.is_closing_time = True
        for _ in range(500):
            if channel.is_between_games and not self.query(live):
                return
            if channel.is_between_games and channel.is_restored:  # they have lost track of a game
                await channel.find_game()
            await channel.step()
        raise AssertionError(
            f"{type(channel).__name__} are stuck: {self.query(live)} {channel.card()}"
        )

    def _check_totals(self, tally: dict[tuple[int, int], Counter[str]]) -> None:
        expected = {(*who, *(own[column] for column in _COLUMNS)) for who, own in tally.items()}
        totals = f"SELECT guild_id, user_id, {', '.join(_COLUMNS)} FROM totals WHERE period = "
        require(
            not (wrong := set(self.query(f"{totals} 'all'")) ^ expected), f"totals differ: {wrong}"
        )
        sums = """total(kind = 'box'), total(score), total(score = 0), total(given_away),
            total(kind = 'game'), total(won)"""
        for period in ("substr(day, 1, 7)", "date(day, '-6 days', 'weekday 1')"):
            latest = f"(SELECT max({period}) FROM results)"
            results = (
                f"SELECT guild_id, user_id, {sums} FROM results WHERE day >= {latest} GROUP BY 1, 2"
            )
            require(
                set(self.query(totals + latest)) == set(self.query(results)),
                "a season's totals differ",
            )

    async def _check_boards(self, channel: Regulars, tally: dict[int, Counter[str]]) -> None:
        for board, (column, unit) in _BOARDS.items():
            listed = await player.whole_board(self._discord, **channel.place, board=board)
            expected = {
                user: (
                    _hundredths(own[column], own["boxes"] * unit) if unit else own[column],
                    own["games" if board == "wins" else "boxes"],
                )
                for user, own in tally.items()
                if own["boxes" if unit else column]
            }
            require(
                listed == expected,
                f"the {board} board shows {listed}, and a recount gives {expected}",
            )

    def _deleted(self) -> set[int]:
        channels = [*self._club.every(Leavers), *self._club.every(Strangers)]
        return {each.user for channel in channels for each in self._carried_out(channel)}

    def nothing_is_left_of(self, users: set[int]) -> None:
        for table in ("seats", "players", "newcomers", "results", "totals", "dailies", "seasons"):
            left = {user for (user,) in self.query(f"SELECT DISTINCT user_id FROM {table}")} & users
            require(not left, f"{table} still holds {left}")

    def _resets(self) -> dict[int, list[int]]:
        """The click on each `Yes, reset` that took effect, by server."""
        return {
            c.guild: [each.click for each in self._carried_out(c)]
            for c in self._club.every(Resetters)
        }

    def _carried_out(self, channel: Regulars) -> list[Confirmation]:
        """One that was cut off may or may not have been recorded.

        One that was answered must have been.
        """
        for each in (each for each in channel.confirmed if each.card not in self.recorded):
            shown = text(self._discord.rest.messages[str(each.card)])
            is_promised = "is deleted" in shown or "Results cleared" in shown
            require(not is_promised, f"no record of {shown!r}")
        return [each for each in channel.confirmed if each.card in self.recorded]


def _check_card(message: Json, saved: dict[int, Any], today: date) -> None:
    if (review := buttons(message).get("Review", "")).startswith("review:"):
        game = int(review.split(":")[1])
        require(saved[game][1] not in ("lobby", "playing"), f"game {game} lost its ending")
    elif move := move_on(message):
        is_past = "-# Daily" in text(message) and f" {today.day} {today:%b %Y}" not in text(message)
        if is_past and move[0] not in saved:  # unfinished at midnight, and since swept away
            return
        revision, _, boxes, mode = saved[move[0]]
        require(revision >= move[1], f"game {move[0]} lost a move that was shown")
        if revision == move[1] and player.flips(message):
            line = boxes.splitlines()[-1]
            if "Start over" in buttons(message):
                left = stored.standing(line, stored.TILES[mode])
                require(player.standing(message) == left, f"puzzle {move[0]} does not show {line}")
                return
            roll = tuple(map(int, line.split("|")[0].split()[-1].split("+")))
            shown = (player.standing(message), player.roll(message))
            require(
                shown == (stored.standing(line), roll), f"game {move[0]} shows {shown}, not {line}"
            )


def _hundredths(amount: int, out_of: int) -> Decimal:
    return (Decimal(amount) / out_of).quantize(Decimal("0.01"), ROUND_HALF_UP)
