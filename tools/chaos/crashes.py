"""The process dies, or is told to stop, in the middle of play."""

import asyncio
import signal
import time
from datetime import UTC, date, datetime, timedelta

from tools.chaos.audit import Audit
from tools.chaos.chores import Chores
from tools.chaos.club import Club, require
from tools.recount import AFTER_MIDNIGHT_SECONDS
from tools.wire import release
from tools.wire.standin import SHUTBOX

DAY = 86_400
_ROUND = 25
"""Each chore comes once in this many kills."""


async def kills(club: Club, count: int) -> str:
    """Days and months pass while the bot is down, and the chores come round.

    Some of those are cut off.
    """
    discord, audit = club.discord, Audit(club)
    chores, span = Chores(club, audit), min(count, _ROUND)
    rota = {
        span * 3 // 10: chores.forget,
        span * 6 // 10: chores.back_up,
        span * 8 // 10: chores.restore,
    }
    _go_to(club, _first_of_next_month(discord.today) - timedelta(1))
    for number in range(count):
        lap, step = divmod(number, span)
        if step == span // 2 and lap % 2 == 0:
            _go_to(club, _first_of_next_month(discord.today))
        elif number > span // 2 and club.random.random() < 0.1:
            _go_to(club, discord.today + timedelta(1))
        if chore := rota.get(step):
            await chore(is_cut=lap % 3 == 1 if chore == chores.back_up else lap % 2 == 1)
        else:
            await _short_life(club)
        audit.moves()
        if step % 10 == 9:
            audit.at_rest()
        club.take_replies()
        discord.rest.forget_calls()
    await discord.launch()
    done = "".join(f"{times} {what}, " for what, times in sorted(chores.counts.items()) if times)
    return (
        f"{count:,} kills in {len(club.channels)} channels; "
        f"{done}{await audit.all(of_each=count >= 100)}"
    )


async def _short_life(club: Club) -> None:
    await club.discord.launch()
    async with club.playing():
        has_ticks = club.random.random() < 0.2  # the timers run once a second
        await asyncio.sleep(
            club.random.uniform(0.95, 1.3) if has_ticks else club.random.uniform(0.05, 0.4)
        )
        await club.discord.kill()


def _go_to(club: Club, day: date) -> None:
    """Go early in a day, so that no midnight comes unasked.

    Half of the time, the games of the day before can still be finished.
    """
    midnight = datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
    club.discord.set_clock(midnight + club.random.choice([60, 2 * AFTER_MIDNIGHT_SECONDS]))


def _first_of_next_month(day: date) -> date:
    return (day.replace(day=1) + timedelta(31)).replace(day=1)


async def signals(club: Club) -> str:
    """Clicks are in flight on every table when the signal comes.

    Each that was saved must be shown.
    """
    discord, audit, slowest = club.discord, Audit(club), 0.0
    for number in (signal.SIGTERM, signal.SIGINT):
        await discord.launch()
        async with club.playing():
            await asyncio.sleep(0.5)
            began = time.perf_counter()
            discord.process.send_signal(number)
            code = await discord.exit_code(discord.process, seconds=5)
            slowest = max(slowest, time.perf_counter() - began)
        require(code == 0, f"{number.name} gave exit code {code}:\n{discord.log}")
        audit.moves()
        audit.screens_are_current()
    await discord.launch()
    return f"exit 0 after SIGTERM and Ctrl-C within {slowest:.1f} s; {await audit.all()}"


async def play_release(club: Club, old: release.Release, audit: Audit) -> None:
    """Run a release, and kill it in mid-play."""
    discord = club.discord
    source = await asyncio.to_thread(old.unpack, discord.home / "release")
    discord.command = release.command(source)
    for channel in club.channels:
        channel.is_guarded = release.has_press_clock(source)
    await discord.launch()
    async with club.playing():
        await asyncio.sleep(2)
        await discord.kill()
    audit.moves()
    require(audit.query("PRAGMA user_version") == [(old.format,)], f"that was not release {old}")
    discord.command = SHUTBOX
    audit.outbox.note_upgrade()
    for channel in club.channels:
        channel.is_guarded = True


async def takeover(club: Club, old: release.Release) -> str:
    """A release is killed in mid-play, and this one goes on from its file and its messages."""
    discord, audit = club.discord, Audit(club, follows_release=True)
    await play_release(club, old, audit)
    live = audit.query("SELECT id FROM games WHERE phase = 'playing' AND message_id")
    require(live, "no game was in play")
    await discord.launch()
    played = await audit.all()
    require(
        set(live) <= set(audit.query("SELECT id FROM games WHERE phase = 'finished'")),
        "a game was cut",
    )
    return f"{len(live)} games in play were finished on their old messages; {played}"
