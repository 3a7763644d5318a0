"""What is written reads back, and anything else is refused cleanly."""

from contextlib import suppress
from typing import get_type_hints

import pytest
from hypothesis import example, given, strategies as st

from bot.game.rules import CLASSIC
from bot.storage import notation
from bot.ui import buttons
from tests.games import random_games


def values_of(field):
    if field is int:
        return st.integers(0, 2**63 - 1)
    return st.text("abcz0189+_", max_size=8) if field is str else st.sampled_from(field)


any_button = st.one_of(
    [st.builds(k, *map(values_of, get_type_hints(k).values())) for k in buttons.KINDS.values()]
)


@st.composite
def damaged(draw, texts):
    """A true text with a few characters replaced."""
    text = draw(texts)
    start = draw(st.integers(0, len(text)))
    patch = draw(st.text("0179:+|-_ \nx٣", max_size=3))
    return text[:start] + patch + text[start + draw(st.integers(0, 3)) :]


@given(any_button)
def test_a_button_reads_back(button):
    read = buttons.read(buttons.write(button))
    assert type(read) is type(button)
    assert read == button
    assert len(buttons.write(button)) <= 100


@given(st.text() | damaged(any_button.map(buttons.write)))
@example("again:٣")
@example("again: 1_0")
@example("again:" + "9" * 5000)
@example("show:0")
def test_any_other_id_is_no_button(custom_id):
    """An id may leave off last fields that have defaults, as one from an earlier release does."""
    if (read := buttons.read(custom_id)) is not None:
        given_fields = custom_id.split(":")
        assert buttons.write(read).split(":")[: len(given_fields)] == given_fields
        assert read == type(read)(*read[: len(given_fields) - 1])


@given(random_games)
def test_moves_read_back(states):
    for game in states:
        assert notation.read_boxes(game.rules.mode, notation.write_boxes(game.boxes)) == game.boxes
        for s in game.seats:
            assert notation.read_rolls(notation.write_rolls(s.roll_off)) == s.roll_off


@given(st.text() | damaged(st.just("1+1:2 1+1|stuck|\n|skipped|\n6+3:1+8 4+4|gave_up|10 12")))
def test_any_other_notation_is_a_value_error(text):
    with suppress(ValueError):
        assert notation.write_boxes(notation.read_boxes(CLASSIC, text)) == text


@pytest.mark.parametrize(
    "text", ["0+9:9||", "7+1||", "|shut|", "|stuck|", "6+3:8+1||", "6+3:4||", "6+3", "||x"]
)
def test_impossible_moves_are_refused(text):
    with pytest.raises(ValueError):  # noqa: PT011 - the rules and the parser each raise their own
        notation.read_boxes(CLASSIC, text)
