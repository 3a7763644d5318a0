"""Plays Shut the Box from what a message shows, by its fixed words alone."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import combinations
from typing import Any, NamedTuple

from tools.wire.messages import Json, buttons, text
from tools.wire.payloads import ALICE
from tools.wire.standin import StandIn, answer

_AGAIN = ("Play again", "New game", "New table")
"""Before 1.4.0, `New game` had the last of these labels."""
_FLIP = re.compile(r"\d+( \+ \d+)*")
_BOARD_LINE = re.compile(r"^(?:`[^`]+`|\S+) \**(player\d+)\** · (.*)", re.MULTILINE)
_FIGURE = re.compile(r"\d[\d,]*(?:\.\d+)?")


class Listed(NamedTuple):
    figure: Decimal
    played: int
    """Rounds, or on the board of wins, games. It is 0 on a board that shows only one figure."""


def standing(message: Json) -> frozenset[int]:
    return frozenset(map(int, re.findall(r"Open: ([\d ]+)", text(message))[-1].split()))


def roll(message: Json) -> tuple[int, ...]:
    """The dice that await a flip."""
    return tuple(map(int, re.findall(r"Rolled (\d(?: \+ \d)?)", text(message))[-1].split(" + ")))


def flips(message: Json) -> dict[str, frozenset[int]]:
    """The flips on offer, by label."""
    return {
        label: frozenset(map(int, label.split(" + ")))
        for label in buttons(message)
        if _FLIP.fullmatch(label)
    }


def whose_turn(message: Json) -> int | None:
    turn = re.search(r"(player\d+)'s turn", text(message))
    return user_named(turn[1]) if turn else None


def user_named(name: str) -> int:
    return ALICE - ALICE % 100_000 + int(name.removeprefix("player"))


def rows(page: Json) -> dict[int, str]:
    """What a ranking says after each player's name, without bold."""
    found = _BOARD_LINE.findall(text(page))
    return {user_named(name): words.replace("**", "") for name, words in found}


def board(page: Json) -> dict[int, Listed]:
    """Each player on a page of a leaderboard, as this version draws it."""
    listed = {}
    for user, words in rows(page).items():
        figure, out_of, *_ = (each.replace(",", "") for each in [*_FIGURE.findall(words), "0"])
        listed[user] = Listed(Decimal(figure), int(out_of))
    return listed


async def whole_board(discord: StandIn, channel: int, **options: Any) -> dict[int, Listed]:
    page = answer(await discord.slash(ALICE, "shutbox leaderboard", channel=channel, **options))
    listed = board(page)
    while "Next" in buttons(page):
        page = answer(await discord.click(ALICE, page, "Next"))
        listed |= board(page)
    return listed


def played(page: Json) -> dict[int, int]:
    return {user: line.played for user, line in board(page).items()}


def is_over(message: Json) -> bool:
    return not buttons(message).keys().isdisjoint(("Review", *_AGAIN))


def choose(message: Json) -> str:
    """A sensible next button: the flip with the highest tiles, and one die for a small box."""
    labels = buttons(message)
    if offered := flips(message):
        return max(offered, key=lambda label: sorted(offered[label], reverse=True))
    if "Roll 1 die" in labels and sum(standing(message)) <= 6:
        return "Roll 1 die"
    return next(
        label
        for label in ("Roll 2 dice", "Start", "Accept", "Keep playing", *_AGAIN)
        if label in labels
    )


def rolls_to_play(message: Json) -> list[tuple[int, ...]]:
    """A puzzle's: each is a sum, or under the Thai rule two dice."""
    shown = re.findall("Rolls: (.*)", text(message))[0]
    return [tuple(map(int, roll.split("+"))) for roll in re.findall(r"[\d+]+", shown)]


def ways_to_shut(tiles: frozenset[int], rolls: list[tuple[int, ...]]) -> Iterator[list[str]]:
    """Each as its buttons."""
    if not rolls:
        yield []
        return
    roll, *later = rolls
    sums = (
        flip
        for size in range(1, 5)
        for flip in combinations(sorted(tiles), size)
        if sum(flip) == roll[0]
    )
    for flip in (
        sums if len(roll) == 1 else [(tile,) for tile in sorted(tiles & {*roll, sum(roll)})]
    ):
        for rest in ways_to_shut(tiles.difference(flip), later):
            yield [" + ".join(map(str, flip)), *rest]


def solve(message: Json) -> str:
    """The button that leads on to the solution of a puzzle."""
    good = (way[0] for way in ways_to_shut(standing(message), rolls_to_play(message)))
    return next(good, "Start over")


async def give_up(discord: StandIn, user: int, message: Json) -> Json:
    return answer(
        await discord.click(
            user, answer(await discord.click(user, message, "Give up")), "Yes, give up"
        )
    )


async def play_out(discord: StandIn, user: int, message: Json) -> Json:
    """Play a solo game to its end, and return the final message."""
    while not is_over(message):
        message = answer(await discord.click(user, message, choose(message)))
    return message
