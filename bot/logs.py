"""This module sets up the log, which is quiet in normal play and never holds a token."""

import logging
import re

_INTERACTION_TOKEN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[^/\s?'\"]+")
_PASSWORD = re.compile(r"(://)[^/\s@]+@")


def redact(text: str) -> str:
    """Hide the tokens and the proxy's password in the URLs that network errors quote."""
    return _PASSWORD.sub(r"\1[password]@", _INTERACTION_TOKEN.sub(r"\1[token]", text))


class Redacting(logging.Formatter):
    """This formatter hides the bot's token, and all that `redact` hides."""

    def __init__(self, token: str) -> None:
        super().__init__("{asctime} {levelname} {message}", "%Y-%m-%d %H:%M:%S", style="{")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        text = redact(super().format(record))
        return text.replace(self._token, "[token]") if self._token else text


def set_up(level: str, token: str = "") -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Redacting(token))
    handler.addFilter(_is_worth_reading)
    # Libraries stay at INFO or above: discord.py's DEBUG prints whole payloads, tokens included.
    libraries = (
        logging.INFO
        if level == "DEBUG"
        else max(logging.WARNING, logging.getLevelNamesMapping()[level])
    )
    logging.basicConfig(level=libraries, handlers=[handler], force=True)
    for package in ("bot", "cogs"):
        logging.getLogger(package).setLevel(level)


def _is_worth_reading(record: logging.LogRecord) -> bool:
    """Drop discord.py's warnings about voice, and its failed reconnects, which the brake
    sums up.
    """
    if record.name == "discord.shard" and record.exc_info:
        record.msg = f"{record.getMessage()} ({record.exc_info[1]!r})"
        record.args = None
        record.exc_info = None
        return logging.getLogger("bot").isEnabledFor(logging.DEBUG)
    return "voice will NOT be supported" not in str(record.msg)
