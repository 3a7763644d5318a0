"""What a player can be refused. A refusal has a class only if it is caught, or raised in several places."""


def translatable(sentence: str) -> str:
    """Mark a sentence that is passed to `say` somewhere else."""
    return sentence


class Refused(ValueError):
    """The request is not allowed, and nothing has changed. Its sentence says what to do next."""

    sentence = ""

    def __init__(self, sentence: str = "", /, **values: object) -> None:
        """Like `say`, it marks the sentence for translation."""
        self.sentence, self.values = sentence or self.sentence, values


class IllegalMove(Refused):
    sentence = translatable("That move is not open now. Use a button on the table.")


class NotSeated(Refused):
    sentence = translatable("You have no seat at this table. Join the next game, or open your own.")


class NotHost(Refused):
    sentence = translatable("Only the host can do that. The lobby shows who that is: ask them.")


class NotYourTurn(Refused):
    sentence = translatable("It is not your turn. The table shows whose it is, and when theirs runs out.")


class AlreadyStarted(Refused):
    sentence = translatable("This game has already started. You can join the next.")


class GameOver(Refused):
    sentence = translatable("This game is over. `/shutbox start` opens a new one.")


class NoSuchGame(Refused):
    sentence = translatable("That game was cleared away. Use `/shutbox start` or `/shutbox practice`.")


class DailyUsed(Refused):
    sentence = translatable("You have had today's attempt. Come back tomorrow.")


class NotChallenged(Refused):
    sentence = translatable("Only the person who was challenged can answer. Wait for them.")


class UnknownButton(Refused):
    sentence = translatable("That button no longer works. Run the command again, or see `/shutbox help`.")
