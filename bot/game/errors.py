"""These errors refuse a player's request, and say what to do instead.

Most refusals are `Refused("the words")`. One has a class only if it is caught or raised twice.
"""


def translatable(sentence: str) -> str:
    """Mark a sentence that is passed to `say` somewhere else."""
    return sentence


class Refused(ValueError):
    """The request is not allowed, and nothing has changed. Its sentence says what to do next."""

    sentence = ""

    def __init__(self, sentence: str = "", /, **values: object) -> None:
        """The sentence is marked for translation, and the values fill its placeholders."""
        self.sentence = sentence or self.sentence
        self.values = values


class IllegalMove(Refused):
    """The move is not one that the position allows."""

    sentence = translatable("That move is not open now. Use a button on the table.")


class NotSeated(Refused):
    """The person has no seat in this game, or has left it."""

    sentence = translatable("You have no seat at this table. Join the next game, or open your own.")


class NotHost(Refused):
    """Someone other than the host tried to run the lobby."""

    sentence = translatable("Only the host can do that. The lobby shows who that is: ask them.")


class NotYourTurn(Refused):
    """A player tried to move during another's turn."""

    sentence = translatable(
        "It is not your turn. The table shows whose it is, and when theirs runs out."
    )


class AlreadyStarted(Refused):
    """The lobby has become a game."""

    sentence = translatable("This game has already started. You can join the next.")


class GameOver(Refused):
    """The game has ended."""

    sentence = translatable("This game is over. `/shutbox start` opens a new one.")


class NoSuchGame(Refused):
    """The game is not in the database any more."""

    sentence = translatable(
        "That game was cleared away. Use `/shutbox start` or `/shutbox practice`."
    )


class DailyUsed(Refused):
    """The player has had today's attempt, and its result has since been deleted."""

    sentence = translatable("You have had today's attempt. Come back tomorrow.")


class NotChallenged(Refused):
    """Someone else tried to answer a challenge."""

    sentence = translatable("Only the person who was challenged can answer. Wait for them.")


class UnknownButton(Refused):
    """The button's id is not one that this version of the bot makes."""

    sentence = translatable(
        "That button no longer works. Run the command again, or see `/shutbox help`."
    )
