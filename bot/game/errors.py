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

    sentence = translatable("That button is out of date. Use the game's newest message.")


class NotSeated(Refused):
    """The person has no seat in this game, or has left it."""

    sentence = translatable(
        "You are not in this game. Join the next one, or use `/shutbox start` to play your own."
    )


class NotHost(Refused):
    """Someone other than the host tried to run the lobby."""

    sentence = translatable("Only the host can do that. They are marked in the list of players.")


class NotYourTurn(Refused):
    """A player tried to move during another's turn."""

    sentence = translatable("It is not your turn yet. The game shows whose turn it is.")


class AlreadyStarted(Refused):
    """The lobby has become a game."""

    sentence = translatable("This game has already started. You can join the next one.")


class GameOver(Refused):
    """The game has ended."""

    sentence = translatable("This game is over. Use `/shutbox start` for a new one.")


class NoSuchGame(Refused):
    """The game is not in the database any more."""

    sentence = translatable("That game has expired. Use `/shutbox start` for a new one.")


class DailyUsed(Refused):
    """The player has had today's attempt, and its result has since been deleted."""

    sentence = translatable("You have already played this today. Come back tomorrow.")


class NotChallenged(Refused):
    """Someone else tried to answer a challenge."""

    sentence = translatable("Only the person who was challenged can answer.")


class UnknownButton(Refused):
    """The button's id is not one that this version of the bot makes."""

    sentence = translatable(
        "That button no longer works. Use the command again, or see `/shutbox help`."
    )
