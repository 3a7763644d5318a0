"""A running bot reports its health in a small file beside its database, for `shutbox status`.

The file names no player.
"""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bot.recent import Recent
from bot.settings import LATE_SECONDS
from bot.storage.files.paths import beside


@dataclass
class AnswerCounts:
    """This counts the answers to commands and clicks over some span of time."""

    given: int = 0
    late: int = 0
    failed: int = 0
    slowest_seconds: float = 0


class LastHour:
    """This counts the last hour's answers, a minute at a time."""

    def __init__(self) -> None:
        self._minutes = Recent[float, AnswerCounts](seconds=3600)

    def note(self, seconds: float, has_failed: bool) -> None:
        if (minute := self._minutes.get(key := time.monotonic() // 60)) is None:
            minute = self._minutes[key] = AnswerCounts()
        minute.given += 1
        if seconds > LATE_SECONDS:
            minute.late += 1
        if has_failed:
            minute.failed += 1
        minute.slowest_seconds = max(minute.slowest_seconds, seconds)

    def total(self) -> AnswerCounts:
        minutes = self._minutes.values()
        return AnswerCounts(
            sum(each.given for each in minutes),
            sum(each.late for each in minutes),
            sum(each.failed for each in minutes),
            round(max((each.slowest_seconds for each in minutes), default=0), 3),
        )


@dataclass(frozen=True)
class Health:
    """This is one report of the bot's health."""

    version: str
    started_at: float
    is_connected: bool
    can_save: bool
    servers: int
    answers: AnswerCounts
    backup_trouble: str | None
    at: float = field(compare=False)
    is_backup_overdue: bool = False
    damage: str | None = None

    @property
    def problems(self) -> list[str]:
        """What is wrong, if anything. Both `status` and the heartbeat go by this."""
        found = []
        if not self.is_connected:
            found.append("The bot is not connected to Discord.")
        if self.damage:
            found.append(
                f"The database is damaged ({self.damage}). Stop the bot, and restore a backup."
            )
        elif not self.can_save:
            found.append(
                "The bot cannot save. Its disk is full, or another program has locked the database."
            )
        if self.is_backup_overdue:
            found.append("The last good backup is over two days old, and the latest try failed.")
        return found

    def write(self, database: Path) -> None:
        draft = beside(database, ".status.new")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(self)), "utf-8")
        draft.replace(beside(database, ".status"))

    @classmethod
    def read(cls, database: Path) -> "Health | None":
        try:
            saved = json.loads(beside(database, ".status").read_bytes())
            return cls(**{**saved, "answers": AnswerCounts(**saved["answers"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None
