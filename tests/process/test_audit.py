"""The fault runs' audit notices what it is there to notice."""

import pytest

from tools.chaos.audit import Audit
from tools.chaos.club import Club
from tools.chaos.regulars import DailyPlayers, Relaxed
from tools.wire.messages import buttons
from tools.wire.payloads import ALICE
from tools.wire.standin import answer


async def test_a_missing_post_or_ping_is_noticed_beside_messages_that_look_like_it(discord):
    club = Club(discord, (DailyPlayers, Relaxed), seed=1)
    audit, (dailies, table) = Audit(club), club.channels
    await discord.launch()
    await dailies.step()
    assert buttons(answer(await dailies.slash(ALICE, "shutbox daily")))  # it bears the post's date
    while not audit.waits():
        await table.step()
    await audit.nothing_is_unsent()

    (wait,) = audit.waits()
    (ping,), post = audit.pings_for(wait), dailies.card()
    for_another = ping | {"content": ping["content"].replace(f"<@{wait.user}>", f"<@{wait.user + 1}>")}
    for instead, missed in [(for_another, "the ping"), (post | {"components": []}, "the post")]:
        kept, discord.rest.messages[instead["id"]] = discord.current(instead), instead
        with pytest.raises(AssertionError, match=rf"never sent: \['{missed} for [^']*'\]"):
            await audit.nothing_is_unsent(seconds=0.2)
        discord.rest.messages[kept["id"]] = kept
