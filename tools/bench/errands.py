"""These are things that people do, for the parts that time them."""

import asyncio
import time
from typing import Any, NamedTuple

from tools.bench.large import LONGEST_SECONDS
from tools.stored import query
from tools.wire import player
from tools.wire.messages import Json, buttons
from tools.wire.payloads import ALICE, CHANNEL, GUILD
from tools.wire.rest import Interaction
from tools.wire.standin import StandIn, until

ADMIN = ALICE + 500_000
"""No large server has this many players, so its admin has no results."""
ELSEWHERE: dict[str, Any] = {"guild": GUILD + 1, "channel": CHANNEL + 500_000}
"""This is a channel in a second, small server."""


class Erased(NamedTuple):
    """These are the seconds from a `Yes` until it was answered, and until the work was done."""

    answered: float
    done: float


async def shown(reply: Interaction) -> Json:
    """Wait for an answer, even one that Discord was told would be late."""
    if reply.seconds is None:
        raise AssertionError(f"{reply.event['data']} was not acknowledged in time")
    await asyncio.wait_for(reply.answered.wait(), LONGEST_SECONDS)
    return reply.message or {}


async def seconds(reply: Interaction) -> float:
    await shown(reply)
    return reply.answer_seconds


async def up_to_the_last_flip(discord: StandIn, user: int, **place: Any) -> Json:
    """Start today's puzzle, and return its card with one tile left."""
    cover = await shown(await discord.slash(user, "shutbox puzzle", **place))
    card = await shown(await discord.click(user, cover, "Start"))
    while len(player.standing(card)) > 1:
        card = await shown(await discord.click(user, card, player.solve(card)))
    return card


async def play_one_game(discord: StandIn, user: int) -> None:
    """Play alone, in the small server."""
    discord.rest.guilds.add(ELSEWHERE["guild"])
    lobby = await shown(await discord.slash(user, "shutbox start", **ELSEWHERE))
    await player.play_out(discord, user, lobby)


async def ask_to_reset(discord: StandIn, **options: Any) -> Interaction:
    return await discord.slash(ADMIN, "shutbox-admin reset", admin=True, **options)


async def ask_to_delete(discord: StandIn, user: int, **place: Any) -> Json:
    card = await shown(await discord.slash(user, "shutbox privacy", **place))
    return await shown(await discord.click(user, card, "Delete my data"))


async def confirm(discord: StandIn, user: int, question: Json) -> Erased:
    """Say yes to a reset or a deletion, and wait until the database has it as done."""
    (yes,) = (label for label in buttons(question) if label.startswith("Yes"))
    reply = await discord.click(user, question, yes, admin=user == ADMIN)
    is_done = f"SELECT 1 FROM erasures WHERE card_id = {question['id']} AND done_at"
    if reply.message is None or "Your request is saved" in str(reply.message):
        await until(lambda: query(discord.database, is_done), LONGEST_SECONDS, every=0.05)
        return Erased(reply.answer_seconds, time.perf_counter() - reply.sent)
    if not query(discord.database, is_done):
        raise AssertionError(f"nothing was erased: {reply.message}")
    return Erased(reply.answer_seconds, reply.answer_seconds)


async def standings(discord: StandIn, user: int, period: str) -> float:
    reply = await discord.slash(user, "shutbox leaderboard", board="standings", period=period)
    if not player.rows(await shown(reply)):
        raise AssertionError(f"nobody is on the standings: {reply.message}")
    return reply.answer_seconds


async def recounted(discord: StandIn) -> None:
    """Wait until every day that is over has its points stored."""
    behind = f"SELECT 1 FROM unsettled_days WHERE day < '{discord.today}'"
    await until(lambda: not query(discord.database, behind), LONGEST_SECONDS, every=0.25)


def in_words(took: float) -> str:
    return f"{took * 1e3:.0f} ms" if took < 1 else f"{took:.1f} s"
