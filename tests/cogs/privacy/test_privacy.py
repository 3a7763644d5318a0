import gzip
import json
import sqlite3
from contextlib import closing

import pytest

from bot.storage import ledger
from bot.storage.errors import NotSaved
from tests.storage.history import export_player
from tests.world import DAY, SHUT, STUCK_ON_11, STUCK_ON_43, assert_gone, buttons, text


@pytest.fixture
def zelda(world):
    return world.member("Zelda Quux")


async def delete(world, user):
    return await world.click(
        user, await world.slash(user, "privacy"), "Delete my data", "Yes, delete"
    )


async def test_a_download_holds_your_data_and_nobody_elses(world, zelda):
    table = await world.group(world.bob, zelda)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.turn(zelda, table, STUCK_ON_43)
    await world.play_out(zelda, await world.slash(zelda, "daily"))
    answer = await world.click(zelda, await world.slash(zelda, "privacy"), "Download my data")
    assert answer.ephemeral
    content = (await answer.attachments[0].read()).decode()
    data = json.loads(content)
    assert data["user_id"] == str(zelda.id)
    assert data["names"][0]["name"] == "Zelda Quux"
    assert [box["score"] for box in data["boxes"]] == [43]
    assert [game["won"] for game in data["group_games"]] == [False]
    assert data["games"][0]["moves"] == ["1+1:2 1+1|stuck|10"]
    assert len(data["dailies"]) == 1
    assert "Bob" not in content
    assert str(world.bob.id) not in content


async def test_deleting_leaves_no_trace_and_others_keep_their_results(world, zelda):
    await world.solo(zelda, SHUT)
    table = await world.group(world.bob, zelda)
    await world.turn(world.bob, table, STUCK_ON_11)
    await world.turn(zelda, table, STUCK_ON_43)
    await world.play_out(zelda, await world.slash(zelda, "daily"))
    await world.slash(zelda, "practice")
    other = world.env.create_guild()
    await world.solo(other.add_member(zelda.user), SHUT, channel=other.create_text_channel("games"))
    await world.slash(zelda, "start")
    await world.slash(zelda, "stop")
    assert "deleted" in text(await delete(world, zelda))
    assert_gone(world, zelda)
    assert await world.board() == ["• Bob · 11.0 over 1 round"]
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
    assert "scored 11" in text(await world.click(world.bob, table, "Review"))
    game = buttons(table)["Review"].split(":")[1]
    assert "Former player · scored 43" in text(
        await world.press(world.bob, table, f"move:{game}:0:roll:2")
    )


async def test_deleting_in_the_middle_of_games(world, zelda):
    lobby = await world.slash(zelda, "start", channel=world.guild.create_text_channel("other"))
    await world.click(world.cy, lobby, "Join")
    daily = await world.slash(zelda, "daily")
    table = await world.group(zelda, world.bob, rounds=2)
    await world.turn(zelda, table, STUCK_ON_11)
    await world.turn(world.bob, table, STUCK_ON_43)
    await world.click(zelda, table, "Roll 2 dice")
    await delete(world, zelda)
    await world.wait(1)
    assert_gone(world, zelda)
    assert "Cy · host" in text(lobby)
    assert "Zelda" not in text(table)
    assert "has expired" in text(await world.click(zelda, daily, "Give up"))
    assert world.query("SELECT boxes FROM games WHERE kind = 'daily'") == [("",)]
    await world.turn(world.bob, table, STUCK_ON_43)
    assert await world.board("wins") == ["1. Bob · won 1 of 1 game"]
    assert_gone(world, zelda)


async def test_deleting_wipes_a_solo_game_in_progress(world, zelda):
    table = await world.solo(zelda, STUCK_ON_43, rounds=2)
    await delete(world, zelda)
    assert "closed" in text(table)
    assert world.query("SELECT boxes FROM games") == [("",)]
    await world.restart(downtime=2 * DAY)
    await world.tidy()
    assert world.query("SELECT * FROM games") == []


async def test_a_server_that_plays_on_has_not_removed_the_bot(world):
    await world.solo(world.ada, SHUT)
    await world.store.servers.set_removed([world.guild.id], 1.0)
    await world.solo(world.ada, SHUT)
    assert world.query("SELECT removed_at FROM servers") == [(None,)]


async def test_nothing_goes_without_your_own_confirmation(world, zelda):
    table = await world.solo(zelda, SHUT)
    before, question = (
        world.dump(),
        await world.click(zelda, await world.slash(zelda, "privacy"), "Delete my data"),
    )
    assert "for someone else" in text(
        await world.press(world.bob, table, buttons(question)["Yes, delete"])
    )
    await world.click(zelda, question, "Cancel")
    assert world.dump() == before


async def test_a_large_download_is_compressed_and_one_that_cannot_fit_says_so(
    world, zelda, monkeypatch
):
    await world.solo(zelda, SHUT)
    card = await world.slash(zelda, "privacy")
    monkeypatch.setattr("cogs.privacy.cog._LARGEST_PLAIN_FILE", 100)
    (file,) = (await world.click(zelda, card, "Download my data")).attachments
    assert json.loads(gzip.decompress(await file.read())) == await export_player(
        world.store.database, zelda.id
    )
    monkeypatch.setattr("cogs.privacy.cog._LARGEST_FILE", 100)
    assert "too large for Discord" in text(await world.click(zelda, card, "Download my data"))


@pytest.mark.parametrize(("status", "code"), [(403, 400001), (413, 40005)])
async def test_a_refused_upload_is_explained(world, zelda, status, code):
    card = await world.slash(zelda, "privacy")
    world.env.inject_error("POST", "/interactions/*/callback", status=status, code=code)
    assert "refused the file" in text(await world.click(zelda, card, "Download my data"))


@pytest.mark.parametrize("then", ["restart", "wait"])
@pytest.mark.parametrize("what", ["delete", "reset"])
async def test_a_deletion_or_reset_that_is_cut_short_is_finished_later(
    world, zelda, monkeypatch, what, then
):
    async def fail(*_):
        raise NotSaved("the disk is full")

    await world.solo(zelda, SHUT)
    with monkeypatch.context() as patch:
        patch.setattr(ledger, "remove", fail)
        if what == "delete":
            answer = await delete(world, zelda)
        else:
            answer = await world.click(
                world.admin, await world.slash(world.admin, "shutbox-admin reset"), "Yes, reset"
            )
    assert "request is saved" in text(answer)
    assert len(world.logged()) == len(await world.board()) == 1
    await (world.restart() if then == "restart" else world.wait(11))
    assert await world.board() == []
    if what == "delete":
        assert_gone(world, zelda)


async def test_a_name_that_a_reader_kept_in_the_file_goes_once_the_reader_does(world, zelda):
    await world.solo(zelda, SHUT)
    with closing(sqlite3.connect(world.settings.database, isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM seats")
        assert "is deleted" in text(await delete(world, zelda))
        assert world.store.database.log_needs_emptying
    await world.wait(11)
    assert_gone(world, zelda)


async def test_cancel_after_yes_does_not_claim_that_nothing_changed(world, zelda):
    question = await world.click(zelda, await world.slash(zelda, "privacy"), "Delete my data")
    cancel = buttons(question)["Cancel"]
    await world.click(zelda, question, "Yes, delete")
    await world.restart()
    assert "too late" in text(await world.press(zelda, question, cancel))


async def test_a_player_who_deletes_their_data_after_their_turn_does_not_win(world):
    table = await world.group(world.ada, world.bob)
    await world.turn(world.ada, table, STUCK_ON_11)
    await world.delete_data(world.ada)
    assert "🏆 Bob wins!" in text(await world.turn(world.bob, table, STUCK_ON_43))
