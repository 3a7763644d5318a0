"""What a player can be refused. `bot.ui.refusals` has the words for each."""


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


class DailyUsed(Refusal):
    """Today's attempt was made, and its result has since been deleted."""


class UnknownButton(Refusal):
    """No handler knows this id."""


class ChallengedSelf(Refusal):
    """A challenge needs two people."""


class NotChallenged(Refusal):
    """Only the person who was challenged may answer."""


class NotChallenger(Refusal):
    """Only the challenger may withdraw."""


class NotAway(Refusal):
    """The player has no missed turn to come back from."""


class TooManyGames(Refusal):
    """The player has as many relaxed games as one person may."""


class EntryClosed(Refusal):
    """The party takes no more entrants."""


class PartyFull(Refusal):
    """The party has as many entrants as one may."""


class EntryUsed(Refusal):
    """The player entered this party, and has since deleted their data."""


class NotOpener(Refusal):
    """Only whoever opened the party, or a moderator, may do this."""
