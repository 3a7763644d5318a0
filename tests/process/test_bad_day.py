"""Discord's gateway and API misbehave."""

import asyncio

import pytest

from tests.conftest import SEED
from tests.windows import STOPPED
from tools.stored import query
from tools.wire import player
from tools.wire.gateway import Trouble
from tools.wire.messages import EPHEMERAL, text
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL, ROLE
from tools.wire.rest import Mishap
from tools.wire.standin import StandIn, answer, until


@pytest.fixture
async def tracing():
    """This is the `discord` fixture, for a bot that may log a traceback."""
    async with StandIn.open(seed=SEED) as standin:
        yield standin
    assert standin.rest.faults == []


@pytest.mark.parametrize(
    ("troubles", "warnings", "tracebacks"),
    [
        ([Trouble.BAD_GATEWAY, Trouble.CLOSE_BEFORE_HELLO], 1, 1),
        ([Trouble.GARBAGE_FOR_HELLO], 0, 1),
        ([Trouble.DROP] * 4, 1, 0),
    ],
    ids=["502 then closed", "garbage", "drops"],
)
async def test_passing_trouble_at_the_gateway_does_not_end_the_process(
    tracing, troubles, warnings, tracebacks
):
    discord = tracing
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start"))
    discord.gateway.troubles = list(troubles)
    await discord.gateway.drop()
    await until(lambda: discord.is_up or discord.process.returncode is not None, seconds=60)
    assert player.flips(answer(await discord.click(ALICE, lobby, "Start")))
    assert discord.log.count("keeps failing") == warnings
    assert discord.log.count("Traceback") == tracebacks


async def test_an_event_that_cannot_be_parsed_has_its_traceback_logged_once(tracing):
    async def send(event):
        connections = len(tracing.gateway.identifies)
        await tracing.gateway.dispatch(event, {})
        await until(lambda: len(tracing.gateway.identifies) > connections and tracing.is_up)

    await tracing.launch()
    for _ in range(2):
        await send("CHANNEL_CREATE")
    assert tracing.log.count("the gateway failed: KeyError") == 2
    assert tracing.log.count("Traceback") == 1
    assert "parse_channel_create" in tracing.log
    await send("GUILD_ROLE_CREATE")
    assert tracing.log.count("Traceback") == 2
    assert "parse_guild_role_create" in tracing.log


async def test_it_waits_when_the_days_identifies_run_low(discord):
    discord.gateway.start_limit["remaining"] = 20
    process = await discord.spawn()
    await until(lambda: "Only 20 of today's 1000" in discord.log)
    process.terminate()
    assert await discord.exit_code(process) == STOPPED
    assert discord.gateway.connections == []


async def test_a_timeout_is_drawn_where_the_bot_cannot_see_the_channel(discord):
    discord.rest.hidden_channels.add(CHANNEL)
    await discord.launch(SHUTBOX_TURN_SECONDS="1")
    table = answer(
        await discord.click(ALICE, answer(await discord.slash(ALICE, "shutbox start")), "Start")
    )
    await until(lambda: "ran out of time" in text(discord.current(table)))
    assert [route for route in discord.rest.calls if "PATCH" in route] == [
        "PATCH webhooks/N/N/messages/@original"
    ]


async def test_an_answer_that_arrives_but_gets_a_5xx_is_neither_lost_nor_doubled(discord):
    await discord.launch()
    result = await player.play_out(
        discord, ALICE, answer(await discord.slash(ALICE, "shutbox daily"))
    )
    tried = set()

    def fail_each_first_try(route, interaction):
        if "callback" in route and interaction.event["id"] not in tried:
            tried.add(interaction.event["id"])
            return Mishap(fails_after_working=True)
        return None

    discord.rest.misbehave, discord.rest.expects_retries = fail_each_first_try, True
    await asyncio.gather(
        discord.click(ALICE, result, "Share"), discord.slash(ALICE, "shutbox start")
    )
    await until(lambda: discord.rest.calls["GET webhooks/N/N/messages/@original"] == 2)
    assert "already shared" in text(answer(await discord.click(ALICE, result, "Share")))
    assert (await discord.slash(BOB, "shutbox start")).is_private
    assert sum(not message["flags"] & EPHEMERAL for message in discord.rest.messages.values()) == 2


async def test_a_burst_of_board_commands_leaves_one_table_and_logs_nothing(discord):
    await discord.launch()
    await discord.slash(ALICE, "shutbox start")
    copies = [
        answer(r)
        for r in await asyncio.gather(*(discord.slash(ALICE, "shutbox board") for _ in range(40)))
    ]
    await until(lambda: sum("has moved" not in text(discord.current(copy)) for copy in copies) == 1)
    assert "could not write" not in discord.log


async def test_it_waits_as_long_as_a_blocked_address_is_told_to_and_says_why_in_a_line(discord):
    discord.rest.misbehave = lambda *_: Mishap(blocked_for=3600)
    await discord.spawn()
    await until(lambda: "Trying again" in discord.log)
    (line,) = [each for each in discord.log.splitlines() if "WARNING" in each]
    assert "blocked this machine's address" in line
    assert "in 3600 s" in line
    assert "html" not in discord.log
    assert discord.rest.calls.total() == 1


@pytest.mark.parametrize("is_a_retry", [False, True])
async def test_it_warns_of_another_copy_when_a_first_try_was_answered_already(discord, is_a_retry):
    mishaps = (
        [Mishap(fails_after_working=True)] if is_a_retry else [Mishap(status=400, code=40060)] * 2
    )
    await discord.launch()
    lobby = answer(await discord.slash(ALICE, "shutbox start"))
    discord.rest.expects_retries = True
    discord.rest.misbehave = lambda route, _: (
        mishaps.pop() if mishaps and "callback" in route else None
    )
    await asyncio.gather(
        *(discord.click(user, lobby, "Join") for user in [BOB, CAROL][: len(mishaps)])
    )
    await until(lambda: discord.rest.calls["PATCH webhooks/N/N/messages/@original"])
    await discord.slash(ALICE, "shutbox help")
    assert discord.log.count("Another copy of the bot is running") == (not is_a_retry)


async def test_a_daily_role_that_was_deleted_while_the_bot_was_off_is_dropped(discord):
    async def settings(**options):
        return text(
            answer(await discord.slash(ALICE, "shutbox-admin settings", admin=True, **options))
        )

    await discord.launch()
    assert "<@&" in await settings(
        daily_role=ROLE + 1
    )  # which the server's next GUILD_CREATE lacks
    await discord.kill()
    await discord.launch()
    await until(lambda: query(discord.database, "SELECT daily_role FROM servers") == [(None,)])
    assert "Role pinged with the post: **none**" in await settings()
