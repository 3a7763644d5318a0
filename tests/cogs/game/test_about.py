import logging

import pytest

from bot import __version__
from tests.world import World, buttons, text

POLICY, TERMS = "https://example.com/privacy", "https://example.com/terms"
LINKS = f"[Privacy policy]({POLICY}) · [Terms of service]({TERMS})"


def set_in_portal(world, policy=POLICY, terms=TERMS):
    world.bot.application.privacy_policy_url, world.bot.application.terms_of_service_url = (
        policy,
        terms,
    )


async def test_every_page_of_help_has_the_links_and_the_version(world):
    set_in_portal(world)
    page = await world.slash(world.ada, "help")
    for label in list(buttons(page)):
        assert text(page).endswith(f"{LINKS} · `v{__version__}`")
        page = await world.click(world.ada, page, label)
    assert text(page).endswith(f"{LINKS} · `v{__version__}`")


async def test_help_opened_from_a_table_has_them_too(world):
    set_in_portal(world)
    page = await world.click(world.ada, await world.slash(world.ada, "start"), "How to play")
    assert text(page).endswith(f"{LINKS} · `v{__version__}`")


async def test_privacy_has_the_links(world):
    set_in_portal(world)
    assert text(await world.slash(world.ada, "privacy")).endswith(LINKS)
    set_in_portal(world, terms=None)
    assert text(await world.slash(world.ada, "privacy")).endswith(f"\n[Privacy policy]({POLICY})")


async def test_with_nothing_set_in_the_portal_there_is_no_gap(world):
    assert text(await world.slash(world.ada, "help")).endswith(f"\n-# `v{__version__}`")
    assert text(await world.slash(world.ada, "privacy")).endswith("days.")


@pytest.mark.parametrize("command", ["help", "privacy"])
async def test_an_awkward_address_breaks_neither_its_link_nor_the_card(world, command):
    set_in_portal(world, "https://example.com/a (b)%20c?d=e#f", f"https://example.com/{'x' * 4000}")
    shown = text(await world.slash(world.ada, command))
    assert "[Privacy policy](https://example.com/a%20%28b%29%20c?d=e#f)" in shown


@pytest.mark.parametrize(("backups", "said"), [(7, "7 more days."), (1, "1 more day."), (0, None)])
async def test_privacy_says_how_long_deleted_data_stays_in_backups(tmp_path, caplog, backups, said):
    async with World.open(tmp_path / "shutbox.db", caplog, backups=backups) as world:
        shown = text(await world.slash(world.ada, "privacy"))
    assert f"backups for {said}" in shown if said else "backup" not in shown


async def test_the_log_has_a_line_when_a_server_adds_or_removes_the_bot_and_none_at_a_start(
    world, caplog
):
    caplog.set_level(logging.INFO, "cogs.privacy.sweeping")
    await world.restart()
    guild = world.env.create_guild()
    await world.env.settle()
    await world.dispatch("guild_join", world.bot.get_guild(guild.id))
    world.env.backend.remove_guild(guild.id)
    await world.env.settle()
    assert [
        record.getMessage() for record in caplog.records if record.name == "cogs.privacy.sweeping"
    ] == [
        f"Server {guild.id} added the bot, which is now in 2",
        f"Server {guild.id} removed the bot, which is now in 1",
    ]
