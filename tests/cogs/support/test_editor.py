from types import SimpleNamespace

import discord
import pytest

from bot.game.table import Place, Venue
from cogs.support.editor import Editor
from cogs.support.failures import Undelivered

SERVER, CHAT = Place(1, 2), Place(2, 2, Venue.CHAT)


class Discord:
    """Stands for the background, a channel, a message and an interaction, and notes each
    way tried.
    """

    message = None

    def __init__(self, **refusals):
        self.tried, self.refusals = [], refusals

    async def channel(self, _):
        return self

    def get_partial_message(self, _):
        return self

    async def edit(self, **_):
        self._try("channel")

    async def edit_original_response(self, **_):
        self._try("token")

    def _try(self, way):
        self.tried.append(way)
        if way in self.refusals:
            status, code = self.refusals[way]
            raise discord.HTTPException(SimpleNamespace(status=status, reason=""), {"code": code})


def editor_with_token(**refusals):
    editor = Editor(fake := Discord(**refusals))
    editor.tokens[9] = fake
    return editor, fake


def show(edit):
    return edit(None)


@pytest.mark.parametrize(
    ("place", "refusals", "tried"),
    [
        (SERVER, {}, ["token", "token"]),
        (SERVER, {"token": (401, 50027)}, ["token", "channel", "channel"]),
        (SERVER, {"token": (503, 0)}, ["token", "channel", "token", "channel"]),
        (SERVER, {"token": (401, 50027), "channel": (404, 10008)}, ["token", "channel", "channel"]),
        (SERVER, {"token": (403, 40333)}, ["token", "channel", "token", "channel"]),
        (CHAT, {"token": (401, 50027)}, ["token"]),
    ],
)
async def test_the_token_comes_first_and_a_dead_one_is_not_tried_again(place, refusals, tried):
    editor, fake = editor_with_token(**refusals)
    for _ in range(2):
        await editor.edit(place, 9, show)
    assert fake.tried == tried


async def test_passing_trouble_with_the_only_way_is_raised_for_a_retry():
    editor, _ = editor_with_token(token=(503, 0))
    with pytest.raises(Undelivered):
        await editor.edit(CHAT, 9, show)


async def test_a_token_is_not_used_in_its_last_minute(monkeypatch):
    monkeypatch.setattr("bot.recent.time", clock := SimpleNamespace(monotonic=lambda: 0))
    editor, fake = editor_with_token()
    clock.monotonic = lambda: 14 * 60
    await editor.edit(SERVER, 9, show)
    assert fake.tried == ["channel"]
