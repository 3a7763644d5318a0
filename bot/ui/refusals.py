"""The words for each refusal and failure. Each says what to do next."""

from bot.game import errors
from bot.game.errors import (
    AlreadyShared as AlreadyShared,
    BadTurnTime as BadTurnTime,
    BotsHaveNoRecord as BotsHaveNoRecord,
    NoSuchPage as NoSuchPage,
    NotAdmin as NotAdmin,
    NothingToReview as NothingToReview,
    NotYourButton as NotYourButton,
    PlaceTaken,
    Refusal,
    ResultCleared as ResultCleared,
    ServersOnly as ServersOnly,
    SlowDown as SlowDown,
    UnknownButton as UnknownButton,
    UnknownCommand as UnknownCommand,
    UnknownZone as UnknownZone,
)
from bot.game.game import MAX_ROUNDS, MAX_SEATS
from bot.game.server import LONGEST_TURN, SHORTEST_TURN
from bot.game.table import Kind
from bot.ui import text
from bot.ui.notices import link

NOT_SAVED = "That was not saved: the bot cannot write to its database just now. Try again in a moment."
UNEXPECTED = "Something went wrong on the bot's side, and its log has the details. Please try again."
BLOCKED = "This server's AutoMod or link filter blocked the answer, probably over a name in it."
UPLOAD_REFUSED = "Discord refused the file. Uploads may be restricted here: try again in another server."
UNDELIVERED = "Discord would not take the answer. Please try again."
RESTARTING = "The bot is restarting, and your game is safe. Try again in a moment."


_WORDS: dict[type[Refusal], str] = {
    errors.IllegalMove: "That move is not open now. Use a button on the table.",
    errors.BadRounds: f"A game has 1 to {MAX_ROUNDS} rounds. Pick a number in that range.",
    errors.AlreadySeated: "You already have a seat. The game begins when the host presses **Start**.",
    errors.NotSeated: "You have no seat at this table. Join the next game, or try `/shutbox practice` now.",
    errors.TableFull: f"All {MAX_SEATS} seats are taken. Wait for the next game, or start one in a thread.",
    errors.NotHost: "Only the host can do that. The lobby shows who that is: ask them.",
    errors.NotYourTurn: "It is not your turn. The table shows whose it is, and when theirs runs out.",
    errors.SittingOut: "Your time ran out, so you sit out the rest of this game. You can join the next.",
    errors.AlreadyStarted: "This game has already started. You can join the next.",
    errors.GameOver: "This game is over. `/shutbox start` opens a new one.",
    errors.NoSuchGame: "That game was cleared away. Use `/shutbox start` or `/shutbox practice`.",
    errors.NoGameHere: "There is no game in this channel. `/shutbox start` opens one.\n"
    "A practice or daily game is private, and needs no stopping.",
    errors.DailyUsed: "You have had today's daily box, and its result was since deleted. Come back tomorrow.",
    UnknownButton: "That button no longer works. Run the command again, or see `/shutbox help`.",
    UnknownCommand: "That command or option is out of date. Type it afresh and pick from Discord's list.",
    ServersOnly: "Shut the Box is played in servers. Use this in a server channel.",
    NotYourButton: "That button is for the person who asked. Run the command yourself to get your own.",
    NotAdmin: "You need the **Manage Server** permission for that. Ask an admin.",
    BotsHaveNoRecord: "Bots have no results here. Pick a person as `player`.",
    AlreadyShared: "You have already shared this result. There is a new daily box every day.",
    ResultCleared: "An admin has cleared this result, so it cannot be shared. Come back tomorrow.",
    NothingToReview: "There is no finished box to review in this game. Play one, then look again.",
    errors.AlreadyDownloading: "Your download is being prepared, and will appear here.",
    errors.DownloadTooLarge: "Your data is too large for Discord, even compressed. "
    "Try in a server with a higher upload limit, or ask the bot's operator for it.",
    BadTurnTime: f"A turn must be {SHORTEST_TURN} to {LONGEST_TURN} seconds. Nothing has changed.",
}


def explain(refusal: Refusal) -> str:
    match refusal:
        case PlaceTaken(table=table) if table.kind is Kind.PRACTICE:
            return (
                "You already have a new practice game open. If it is out of sight, use `/shutbox practice`."
            )
        case PlaceTaken(table=table):
            return (
                f"This channel already has a table: {link(table)}\n"
                "`/shutbox board` brings it down here. For a second game, use a thread."
            )
        case NoSuchPage(last):
            return f"There is no such page: this has {text.count(last, 'page')} now. Open it afresh."
        case UnknownZone(typed):
            return (
                f"“{text.plain(typed[:64])}” is not a time zone. Type a large city near you and pick from "
                "the list, such as `Europe/Paris`. Nothing has changed."
            )
        case SlowDown(until):
            return f"Slow down a little. You can play on {text.relative(until)}."
    return _WORDS[type(refusal)]
