from bot.game import errors
from bot.ui import refusals


def test_every_refusal_has_words():
    kinds = [kind for kind in errors.Refused.__subclasses__() if kind.__module__ == errors.__name__]
    words = {refusals.explain(kind()) for kind in kinds}
    assert len(words) == len(kinds) > 8
