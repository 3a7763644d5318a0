import logging

from bot.logs import Redacting


def test_no_token_reaches_the_log_even_in_a_traceback():
    error = OSError(
        "https://x/api/v10/webhooks/1/hook-secret/messages /interactions/2/click-secret/callback"
    )
    record = logging.makeLogRecord(
        {"msg": "Bot %s", "args": ("bot-secret",), "exc_info": (OSError, error, None)}
    )
    written = Redacting("bot-secret").format(record)
    assert "secret" not in written
    assert "/interactions/2/[token]/callback" in written
