"""The words for each refusal and failure. Each says what to do next."""

from bot.game import errors
from bot.game.errors import (
    AlreadyShared,
    BadTurnTime,
    BotsHaveNoRecord,
    NoSuchPage,
    NotAdmin,
    NothingToReview,
    NotYourButton,
    PlaceTaken,
    Refusal,
    ResultCleared,
    ServersOnly,
    SlowDown,
    UnknownButton,
    UnknownCommand,
    UnknownZone,
)
from bot.game.game import MAX_RELAXED_GAMES, MAX_ROUNDS, MAX_SEATS, Phase
from bot.game.party import MAX_ENTRANTS, MAX_MINUTES
from bot.game.server import LONGEST_TURN, SHORTEST_TURN
from bot.game.table import Table
from bot.ui import text
from bot.ui.looks import LOOKS
from bot.ui.names import plain, seat_name
from bot.ui.notices import link, link_to
from bot.ui.words import plural, say, translatable

NOT_SAVED = translatable(
    "That was not saved: the bot cannot write to its database just now. Try again in a moment."
)
UNEXPECTED = translatable(
    "Something went wrong on the bot's side, and its log has the details. Please try again."
)
BLOCKED = translatable("This server's AutoMod or link filter blocked the answer, probably over a name in it.")
UPLOAD_REFUSED = translatable(
    "Discord refused the file. Uploads may be restricted here: try in a DM with the bot."
)
UNDELIVERED = translatable("Discord would not take the answer. Please try again.")
RESTARTING = translatable("The bot is restarting, and your game is safe. Try again in a moment.")

_PERMISSIONS = {
    "view_channel": translatable("View Channel"),
    "send_messages": translatable("Send Messages"),
    "send_messages_in_threads": translatable("Send Messages in Threads"),
}
_LIMITS = {
    "rounds": MAX_ROUNDS,
    "seats": MAX_SEATS,
    "entrants": MAX_ENTRANTS,
    "minutes": str(MAX_MINUTES),
    "games": MAX_RELAXED_GAMES,
    "shortest": str(SHORTEST_TURN),
    "longest": str(LONGEST_TURN),
}
_WORDS: dict[type[Refusal], str] = {
    errors.IllegalMove: translatable("That move is not open now. Use a button on the table."),
    errors.BadRounds: translatable("A game has 1 to {rounds} rounds. Pick a number in that range."),
    errors.AlreadySeated: translatable(
        "You already have a seat. The game begins when the host presses **Start**."
    ),
    errors.NotSeated: translatable("You have no seat at this table. Join the next game, or open your own."),
    errors.TableFull: translatable(
        "All {seats} seats are taken. Wait for the next game, or start one in a thread."
    ),
    errors.NotHost: translatable("Only the host can do that. The lobby shows who that is: ask them."),
    errors.NotYourTurn: translatable(
        "It is not your turn. The table shows whose it is, and when theirs runs out."
    ),
    errors.SittingOut: translatable(
        "Your time ran out. If you have a turn left, press **I'm back** to play it."
    ),
    errors.NotAway: translatable(
        "You have no missed turn to come back from. That button is for whoever timed out."
    ),
    errors.AlreadyStarted: translatable("This game has already started. You can join the next."),
    errors.GameOver: translatable("This game is over. `/shutbox start` opens a new one."),
    errors.NoSuchGame: translatable(
        "That game was cleared away. Use `/shutbox start` or `/shutbox practice`."
    ),
    errors.NoGameHere: translatable("There is no game in this channel. `/shutbox start` opens one."),
    errors.DailyUsed: translatable("You have had today's attempt. Come back tomorrow."),
    errors.ChallengedSelf: translatable("You cannot challenge yourself. Leave out `opponent` to play alone."),
    errors.ChallengedBot: translatable(
        "A bot account cannot play. Leave out `opponent`, and press **Add bot**."
    ),
    errors.NobodyElseHere: translatable(
        "Nobody else can see this DM. Try that in a server or a chat with friends."
    ),
    errors.NotChallenged: translatable("Only the person who was challenged can answer. Wait for them."),
    errors.NotChallenger: translatable(
        "Only the challenger can withdraw. If you were challenged, press **Decline**."
    ),
    errors.TooManyGames: translatable(
        "You are in {games} relaxed games, which is the limit. Finish or leave one first."
    ),
    errors.BadMinutes: translatable("A party lasts 1 to {minutes} minutes. Pick a number in that range."),
    errors.EntryClosed: translatable("Entry to this party has closed. Press **Play again** when it ends."),
    errors.PartyFull: translatable("This party is full, with {entrants} players. Start another in a thread."),
    errors.EntryUsed: translatable(
        "You have had your entry, and then deleted your data. Join the next party."
    ),
    errors.NotModerator: translatable(
        "Only a moderator can stop a party. Whoever opened it can press **Last call**."
    ),
    errors.NotOpener: translatable("Only whoever opened the party, or a moderator, can close entry."),
    errors.AlreadyDownloading: translatable("Your download is being prepared, and will appear here."),
    errors.DownloadTooLarge: translatable(
        "Your data is too large for Discord, even compressed. Ask the bot's operator for a copy."
    ),
    UnknownButton: translatable(
        "That button no longer works. Run the command again, or see `/shutbox help`."
    ),
    UnknownCommand: translatable(
        "That command or option is out of date. Type it afresh and pick from the list."
    ),
    ServersOnly: translatable("That works only in a server that has added the bot."),
    NotYourButton: translatable("That button is for the person who asked. Run the command to get your own."),
    NotAdmin: translatable("You need the **Manage Server** permission for that. Ask an admin."),
    BotsHaveNoRecord: translatable("Bots have no results here. Pick a person as `player`."),
    AlreadyShared: translatable("You have already shared this result."),
    ResultCleared: translatable(
        "An admin has cleared this result, so it cannot be shared. Come back tomorrow."
    ),
    NothingToReview: translatable(
        "There is no finished turn to review in this game. Play one, then look again."
    ),
    errors.ReadOnlyHere: translatable(
        "You cannot post in this channel, so the bot will not post for you. Use the command where you can."
    ),
    errors.AlreadyCancelled: translatable("You had already cancelled, so nothing has changed."),
    errors.NotInServer: translatable("That person is not in this server, so they could not answer."),
    errors.RoleIsEveryone: translatable(
        "The daily post will not ping everyone. Pick a role that members choose to have. Nothing has changed."
    ),
    errors.RoleSetAndCleared: translatable(
        "Use either `daily_role` or `clear_daily_role`. Nothing has changed."
    ),
    errors.BadHour: translatable("The hour must be 0 to 23. Nothing has changed."),
    BadTurnTime: translatable(
        "A turn must be {shortest} to {longest} seconds, or 0 for the default. Nothing has changed."
    ),
}


def explain(refusal: Refusal) -> str:
    match refusal:
        case PlaceTaken(table=table):
            return _in_the_way(table)
        case errors.PartyIsOn(party):
            return say(
                "A party is on in this channel: {link}\n"
                "If you cannot find it, `/shutbox board` brings it down here.",
                link=link_to(party.place, party.message_id),
            )
        case errors.RematchIsOn(table):
            return say("[The next game]({link}) has begun.", link=link(table))
        case errors.HostIsHere(until):
            return say(
                "Only the host can start for now. If they stay away, you can {time}.",
                time=text.relative(until),
            )
        case errors.NotYourTurnAs(table, seat):
            return say("It is not your turn. At this table you are {name}.", name=seat_name(table.game, seat))
        case NoSuchPage(last):
            return plural(
                "There is no such page: this has {n} page now. Open it afresh.",
                "There is no such page: this has {n} pages now. Open it afresh.",
                last,
            )
        case UnknownZone(typed):
            return say(
                "“{typed}” is not a time zone. Type a large city near you, a country, or an offset such as "
                "`UTC+2`. Nothing has changed.",
                typed=plain(typed[:64]),
            )
        case errors.AmbiguousZone(typed, choices):
            return say(
                "“{typed}” could mean any of these: {choices}. Type one of them. Nothing has changed.",
                typed=plain(typed[:64]),
                choices=", ".join(f"`{zone}`" for zone in choices),
            )
        case errors.CannotPost(channel_id, missing):
            return say(
                "The bot cannot post in {channel}. Give it this there: {permissions}. Nothing has changed.",
                channel=f"<#{channel_id}>",
                permissions=", ".join(f"**{say(_PERMISSIONS[each])}**" for each in missing),
            )
        case SlowDown(until):
            return say("Slow down a little. You can play on {time}.", time=text.relative(until))
    return say(_WORDS[type(refusal)], **_LIMITS)


def _in_the_way(table: Table) -> str:
    if words := LOOKS[table.kind].in_the_way:
        return say(words)
    if table.game.phase is Phase.LOBBY or table.game.is_group:
        return say(
            "This channel already has a table: {link}\nFor a second group, use a thread.", link=link(table)
        )
    return say(
        "You already have a game of your own here: {link}\nFinish it first, or end it with `/shutbox stop`.",
        link=link(table),
    )
