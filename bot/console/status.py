"""`shutbox status` says how the bot is doing, from its files. It asks nothing of Discord."""

import shutil
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from bot import __version__
from bot.process.health import Health
from bot.settings import Settings
from bot.storage.errors import UnusableDatabase
from bot.storage.files.backups import own_copies, size_on_disk
from bot.storage.files.inspection import activity
from bot.storage.files.lock import is_held_by_a_bot

_SILENCE_SECONDS = 40
"""A running bot reports at least every 15 s."""
_SPANS = ("today", "7_days", "30_days")


def gather(settings: Settings, now: float) -> dict[str, Any]:
    """Return the facts as `--json` prints them. One that cannot be known is None."""
    path = settings.database
    is_running = is_held_by_a_bot(path)
    health = Health.read(path) if is_running else None
    problems = _problems(is_running, health, now)
    try:
        played = activity(path, now) if path.is_file() else None
    except UnusableDatabase as error:
        played = None
        problems.append(error.fault)
    if not path.exists():
        problems.append(
            f"There is no database at {path}. Run this in the bot's folder, or set "
            "SHUTBOX_DATABASE."
        )
    is_heard = health is not None and abs(now - health.at) <= _SILENCE_SECONDS
    copied_at = max((copy.stat().st_mtime for copy in own_copies(path)), default=0)
    backed_up_at = copied_at or (played and played.backed_up_at)
    return {
        "healthy": not problems,
        "problems": problems,
        "running": is_running,
        "connected": bool(health and is_heard and health.is_connected),
        "can_save": bool(health and is_heard and health.can_save),
        "version": health.version if health else __version__,
        "uptime_seconds": health and max(round(now - health.started_at), 0),
        "servers": health and health.servers,
        "games_in_play": played and played.games_in_play,
        "players": played and dict(zip(_SPANS, played.players, strict=True)),
        "games": played and dict(zip(_SPANS, played.games, strict=True)),
        "answers_last_hour": health and asdict(health.answers),
        "stopped_daily_posts": played and played.stopped_posts,
        "failing_messages": played and played.failing_messages,
        "database_bytes": size_on_disk(path),
        "free_disk_bytes": shutil.disk_usage(
            next(each for each in path.parents if each.exists())
        ).free,
        "backups_kept": settings.backups,
        "last_backup": written_time(backed_up_at) if backed_up_at else None,
        "backup_trouble": health and health.backup_trouble,
    }


def _problems(is_running: bool, health: Health | None, now: float) -> list[str]:
    if not is_running:
        return ["The bot is not running."]
    if health is None:
        return ["The bot is not connected yet. It is starting, or cannot save."]
    if abs(silence := now - health.at) > _SILENCE_SECONDS:
        return [
            f"The bot has been silent for {duration(abs(silence))}. "
            "It is frozen, or cannot save to its disk."
        ]
    return health.problems


def screen(facts: dict[str, Any]) -> str:
    """Lay the facts out for a person to read."""
    rows = {"Version": facts["version"]}
    if answers := facts["answers_last_hour"]:
        rows["Uptime"] = duration(facts["uptime_seconds"])
        rows["Servers"] = f"{facts['servers']:,}"
        rows["Last hour"] = (
            "{given:,} answers, {late:,} late, {failed:,} failed; the slowest took "
            "{slowest_seconds:.2f} s"
        ).format_map(answers)
    if facts["games"]:
        rows["Games in play"] = f"{facts['games_in_play']:,}"
        for name in ("players", "games"):
            rows[name.title()] = "{:,} today, {:,} in 7 days, {:,} in 30 days".format(
                *facts[name].values()
            )
        rows["Failing posts"] = (
            "{failing_messages:,} being tried or refused, and {stopped_daily_posts:,} "
            "whose channel was deleted"
        ).format_map(facts)
    rows["Database"] = (
        f"{_size(facts['database_bytes'])}, with {_size(facts['free_disk_bytes'])} free on its disk"
    )
    rows["Last backup"] = facts["last_backup"] or "none"
    if facts["backup_trouble"]:
        rows["Backups"] = facts["backup_trouble"]
    elif not facts["backups_kept"]:
        rows["Backups"] = "off: SHUTBOX_BACKUPS is 0"
    verdict = facts["problems"] or ["The bot is running, connected and able to save."]
    return "\n".join([*verdict, "", *(f"{name:15}{value}" for name, value in rows.items())])


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds // size:.0f} {unit}"
    return f"{seconds:.0f} s"


def written_time(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).strftime("%Y-%m-%d %H:%M UTC")


def _size(count: int) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"
