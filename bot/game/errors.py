"""What a player can be refused. `bot.ui.refusals` has the words for each."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from bot.game.party import Party
    from bot.game.table import Table


class Refusal(ValueError):
    """The request is not allowed, and nothing has changed."""


class IllegalMove(Refusal):
    """The rules do not allow this roll or flip now."""


class BadRounds(Refusal):
    """The number of rounds is out of range."""


class AlreadySeated(Refusal):
    """The player already has a seat."""


class NotSeated(Refusal):
    """The player has no seat at this table, or has left it."""


class TableFull(Refusal):
    """Every seat is taken."""


class NotHost(Refusal):
    """Only the host may do this."""


class NotYourTurn(Refusal):
    """The player is seated, but somebody else is playing."""


class SittingOut(Refusal):
    """The player let a turn run out, so their later turns are skipped."""


class AlreadyStarted(Refusal):
    """The lobby is over."""


class GameOver(Refusal):
    """The game has ended."""


class NoSuchGame(Refusal):
    """The game has been cleared away, or never was."""


class NoGameHere(Refusal):
    """The channel has no table."""


class DailyUsed(Refusal):
    """Today's attempt was made, and its result has since been deleted."""


class PlaceTaken(Refusal):
    """Another live table has the slot that this one needs."""

    def __init__(self, table: "Table") -> None:
        self.table = table


class UnknownButton(Refusal):
    """No handler knows this id."""


class UnknownCommand(Refusal):
    """The command, or one of its options, is not as this version of the bot defines it."""


class ServersOnly(Refusal):
    """The command came from outside a server."""


class NotYourButton(Refusal):
    """The button was made for somebody else."""


class NotAdmin(Refusal):
    """The user lacks Manage Server."""


class BotsHaveNoRecord(Refusal):
    """A bot account was given as the player."""


class AlreadyShared(Refusal):
    """A daily result is shared once."""


class ResultCleared(Refusal):
    """An admin reset took the daily result."""


class NothingToReview(Refusal):
    """The game has no finished box to look at."""


class BadTurnTime(Refusal):
    """The turn time is out of range."""


@dataclass
class NoSuchPage(Refusal):
    last: int


@dataclass
class UnknownZone(Refusal):
    typed: str


@dataclass
class SlowDown(Refusal):
    until: float


class AlreadyDownloading(Refusal):
    """The player's last download has not been sent yet."""


class DownloadTooLarge(Refusal):
    """The player's data is over Discord's upload limit, even compressed."""


class ChallengedSelf(Refusal):
    """A challenge needs two people."""


class ChallengedBot(Refusal):
    """A bot account cannot accept a challenge."""


class NobodyElseHere(Refusal):
    """This needs other people, and the place is the bot's own DM."""


class NotChallenged(Refusal):
    """Only the person who was challenged may answer."""


class NotChallenger(Refusal):
    """Only the challenger may withdraw."""


class NotAway(Refusal):
    """The player has no missed turn to come back from."""


class TooManyGames(Refusal):
    """The player has as many relaxed games as one person may."""


@dataclass
class HostIsHere(Refusal):
    """A guest pressed Start too soon."""

    until: float


@dataclass
class NotYourTurnAs(NotYourTurn):
    """As `NotYourTurn`, for a player who may not know which of two like names is theirs."""

    table: "Table"
    seat: int


@dataclass
class RematchIsOn(Refusal):
    """The next game has already begun."""

    table: "Table"


@dataclass
class PartyIsOn(Refusal):
    """The channel already has a party."""

    party: "Party"


class BadMinutes(Refusal):
    """A party's length is out of range."""


class EntryClosed(Refusal):
    """The party takes no more entrants."""


class PartyFull(Refusal):
    """The party has as many entrants as one may."""


class EntryUsed(Refusal):
    """The player entered this party, and has since deleted their data."""


class NotOpener(Refusal):
    """Only whoever opened the party, or a moderator, may do this."""


class NotModerator(Refusal):
    """Only a moderator may stop a party."""


@dataclass
class AmbiguousZone(Refusal):
    typed: str
    choices: list[str]


@dataclass
class CannotPost(Refusal):
    """The bot lacks these permissions, as discord.py names them, in the channel for the daily post."""

    channel_id: int
    missing: list[str]


class BadHour(Refusal):
    """The hour of the daily post is out of range."""


class ReadOnlyHere(Refusal):
    """The button would post for someone who may not post in this channel."""


class AlreadyCancelled(Refusal):
    """`Cancel` arrived before this `Yes`."""


class NotInServer(Refusal):
    """The person challenged is no member of this server."""


class RoleIsEveryone(Refusal):
    """The daily post may not ping everyone."""


class RoleSetAndCleared(Refusal):
    """One command both named a role and cleared it."""
