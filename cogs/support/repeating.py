"""Work that is done again and again, and that no failure may stop."""

from collections.abc import Awaitable, Callable

from cogs.support.failures import log_failure


async def repeat(
    work: Callable[[], Awaitable[bool | None]], pause: Callable[[], Awaitable[None]], doing: str
) -> None:
    """Until `work` returns True. A failure is logged once, until the work next succeeds."""
    is_failing = False
    while True:
        try:
            if await work():
                return
            is_failing = False
        except Exception as error:
            if not is_failing:
                log_failure(error, doing, None)
            is_failing = True
        await pause()
