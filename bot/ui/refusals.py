"""These are the words for failures, and for the refusals that several features share."""

from bot.game.errors import Refused, translatable
from bot.game.game import Phase
from bot.game.party import PartyIsOn
from bot.game.table import SlotTaken, Table
from bot.ui.looks import LOOKS
from bot.ui.notices import link
from bot.ui.words import plural, say

NOT_SAVED = translatable(
    "That was not saved, because the bot cannot save anything just now. Try again in a moment."
)
UNEXPECTED = translatable(
    "Something went wrong in the bot. Please try again. "
    "Whoever runs the bot can find the details in its log."
)
BLOCKED = translatable(
    "This server's AutoMod or link filter blocked the bot's answer, probably because of a name "
    "in it."
)
UPLOAD_REFUSED = translatable(
    "Discord refused the file. Uploads may be restricted here: try in a DM with the bot."
)
UNDELIVERED = translatable("The bot could not get through to Discord. Please try again.")
OUT_OF_DATE = translatable(
    "That command or option is out of date. Type it again, and pick from the list."
)
SERVERS_ONLY = translatable("That works only in a server that has added the bot.")
NOT_YOURS = translatable(
    "That button is for someone else. Use the command yourself to get your own."
)
BOTS_HAVE_NO_RECORD = translatable("Bots have no results here. Pick a person as `player`.")
NOTHING_TO_REVIEW = translatable(
    "There is nothing to review, because no round of this game was played."
)
NOBODY_ELSE_HERE = translatable(
    "Nobody else can see this DM. Try that in a server or a chat with friends."
)
NOT_MODERATOR = translatable(
    "Only a moderator can stop a party. Whoever opened it can press **Last call**."
)


def no_such_page(last: int) -> Refused:
    return Refused(
        plural(
            "That page is gone. There is now {n} page. Open the list again.",
            "That page is gone. There are now {n} pages. Open the list again.",
            last,
        )
    )


def explain(refusal: Refused) -> str:
    match refusal:
        case SlotTaken(table):
            return _in_the_way(table)
        case PartyIsOn(party):
            return say(
                "This channel already has a party: {link}\n"
                "If you cannot find it, `/shutbox board` shows it again.",
                link=link(party),
            )
    return say(refusal.sentence, **refusal.values)


def _in_the_way(table: Table) -> str:
    if words := LOOKS[table.kind].in_the_way:
        return say(words)
    if table.game.phase is Phase.LOBBY or table.game.is_group:
        return say(
            "This channel already has a game: {link}\nA second group can play in a thread.",
            link=link(table),
        )
    return say(
        "You already have a game of your own here: "
        "{link}\nFinish it first, or end it with `/shutbox stop`.",
        link=link(table),
    )
