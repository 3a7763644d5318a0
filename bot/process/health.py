"""What a running bot says of itself, in a small file beside its database. It names no player."""

import json
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bot.recent import Recent
from bot.settings import LATE_SECONDS
from bot.storage.files import beside


@dataclass
class AnswerCounts:
    given: int = 0
    late: int = 0
    failed: int = 0
    slowest_seconds: float = 0


class LastHour:
    """Counts the answers to commands and clicks, a minute at a time."""

    def __init__(self) -> None:
        self._minutes = Recent[float, AnswerCounts](seconds=3600)

    def note(self, seconds: float, has_failed: bool) -> None:
        if (minute := self._minutes.get(key := time.monotonic() // 60)) is None:
            minute = self._minutes[key] = AnswerCounts()
        minute.given += 1
        minute.late += seconds > LATE_SECONDS
        minute.failed += has_failed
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
        """The one judgement behind both `status` and the heartbeat."""
        found = {
            "The bot is not connected to Discord.": not self.is_connected,
            "The bot cannot save. Its disk is full, or another program has locked the database.": not (
                self.can_save or self.damage
            ),
            f"The database is damaged ({self.damage}). Stop the bot, and restore a backup.": self.damage,
            "The last good backup is over two days old, and the latest try failed.": self.is_backup_overdue,
        }
        return [problem for problem, holds in found.items() if holds]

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
