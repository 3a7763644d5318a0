"""What a running bot says of itself, in a small file beside its database. It names no player."""

import json
import time
from collections import deque
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bot.storage.paths import beside

LATE_SECONDS = 2.0
"""An answer that takes longer has had to say "thinking" first."""


@dataclass
class Answers:
    given: int = 0
    late: int = 0
    failed: int = 0
    slowest_seconds: float = 0


class LastHour:
    """Counts the answers to commands and clicks, a minute at a time."""

    def __init__(self) -> None:
        self._minutes: deque[tuple[float, Answers]] = deque(maxlen=61)

    def note(self, seconds: float, has_failed: bool) -> None:
        now = time.monotonic()
        if not self._minutes or now - self._minutes[-1][0] >= 60:
            self._minutes.append((now, Answers()))
        minute = self._minutes[-1][1]
        minute.given += 1
        minute.late += seconds > LATE_SECONDS
        minute.failed += has_failed
        minute.slowest_seconds = max(minute.slowest_seconds, seconds)

    def total(self) -> Answers:
        minutes = [answers for at, answers in self._minutes if time.monotonic() - at < 3600]
        return Answers(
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
    answers: Answers
    backup_trouble: str | None
    at: float = field(compare=False)

    def write(self, database: Path) -> None:
        draft = beside(database, ".status.new")
        draft.touch(mode=0o600)
        draft.write_text(json.dumps(asdict(self)), "utf-8")
        draft.replace(beside(database, ".status"))

    @classmethod
    def read(cls, database: Path) -> "Health | None":
        try:
            saved = json.loads(beside(database, ".status").read_bytes())
            return cls(**{**saved, "answers": Answers(**saved["answers"])})
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None

    @staticmethod
    def forget(database: Path) -> None:
        """So that a bot which is starting is not judged by the last one's words."""
        with suppress(OSError):
            beside(database, ".status").unlink()
