"""The words for each refusal and failure. Each says what to do next."""

from bot.game import errors
from bot.game.errors import Refusal
from bot.game.game import MAX_RELAXED_GAMES, MAX_ROUNDS, MAX_SEATS, Phase
from bot.game.party import MAX_ENTRANTS, PartyIsOn
from bot.game.table import PlaceTaken, Table
from bot.ui.looks import LOOKS
from bot.ui.notices import link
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
OUT_OF_DATE = translatable("That command or option is out of date. Type it afresh and pick from the list.")
SERVERS_ONLY = translatable("That works only in a server that has added the bot.")
NOT_YOURS = translatable("That button is for the person who asked. Run the command to get your own.")
BOTS_HAVE_NO_RECORD = translatable("Bots have no results here. Pick a person as `player`.")
NOTHING_TO_REVIEW = translatable(
    "There is no finished turn to review in this game. Play one, then look again."
)
NOBODY_ELSE_HERE = translatable("Nobody else can see this DM. Try that in a server or a chat with friends.")
NOT_MODERATOR = translatable("Only a moderator can stop a party. Whoever opened it can press **Last call**.")

_LIMITS = {"rounds": MAX_ROUNDS, "seats": MAX_SEATS, "entrants": MAX_ENTRANTS, "games": MAX_RELAXED_GAMES}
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
    errors.DailyUsed: translatable("You have had today's attempt. Come back tomorrow."),
    errors.ChallengedSelf: translatable("You cannot challenge yourself. Leave out `opponent` to play alone."),
    errors.NotChallenged: translatable("Only the person who was challenged can answer. Wait for them."),
    errors.NotChallenger: translatable(
        "Only the challenger can withdraw. If you were challenged, press **Decline**."
    ),
    errors.TooManyGames: translatable(
        "You are in {games} relaxed games, which is the limit. Finish or leave one first."
    ),
    errors.EntryClosed: translatable("Entry to this party has closed. Press **Play again** when it ends."),
    errors.PartyFull: translatable("This party is full, with {entrants} players. Start another in a thread."),
    errors.EntryUsed: translatable(
        "You have had your entry, and then deleted your data. Join the next party."
    ),
    errors.NotOpener: translatable("Only whoever opened the party, or a moderator, can close entry."),
    errors.UnknownButton: translatable(
        "That button no longer works. Run the command again, or see `/shutbox help`."
    ),
}


class Refused(Refusal):
    """A refusal that nothing catches, with its own words. Like `say`, it marks them for translation."""

    def __init__(self, sentence: str, /, **values: object) -> None:
        self.sentence, self.values = sentence, values


def no_such_page(last: int) -> Refused:
    return Refused(
        plural(
            "There is no such page: this has {n} page now. Open it afresh.",
            "There is no such page: this has {n} pages now. Open it afresh.",
            last,
        )
    )


def explain(refusal: Refusal) -> str:
    match refusal:
        case PlaceTaken(table):
            return _in_the_way(table)
        case PartyIsOn(party):
            return say(
                "A party is on in this channel: {link}\n"
                "If you cannot find it, `/shutbox board` brings it down here.",
                link=link(party),
            )
        case Refused():
            return say(refusal.sentence, **refusal.values)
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
