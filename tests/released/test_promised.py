"""What users hold, spelt out. Entries may be added here, and none may be changed.

A button may move to `RETIRED` once no card makes it, if the changelog says so.
"""

import asyncio
import json
import shutil

import pytest

from bot.ui import buttons
from tests.commands import shutbox
from tests.released.reading import EXCLUDED, FOLDER
from tests.world import text
from tools.wire.payloads import ALICE

BOARDS = ("average", "wins", "shuts", "skill", "daily", "puzzle")
PERIODS = ("all_time", "this_month", "last_month", "this_week")
SPANS = ("today", "yesterday", "week", "month", "last_month")
SWITCHES = ("page", "board", "period", "mode")
TOPICS = ("rules", "modes", "games", "party", "daily", "more")
VERBS = "join leave start add_bot give_up yes_give_up keep back accept decline withdraw"
PARTY_VERBS = ("play", "last_call", "standings", "again", "yes_close", "show", "next")
IDS = {
    "move:{game}:{revision}:{verb}:{detail}": [
        *(f"move:1:2:{verb}:" for verb in VERBS.split()),
        *("move:1:2:roll:2", "move:1:2:flip:1+8"),
    ],
    "hint:{game}:{revision}": ["hint:1:2"],
    "again:{game}": ["again:1"],
    "review:{game}": ["review:1"],
    "share:{game}": ["share:1"],
    "leave:{game}": ["leave:1"],
    "leave_yes:{game}": ["leave_yes:1"],
    "stop_yes:{game}": ["stop_yes:1"],
    "solo:{mode}:{rounds}:{instant_win}": ["solo:classic:3:0"],
    "seat:{game}": ["seat:1"],
    "show:{game}:{lobby}": ["show:1:0", "show:1:2"],
    "option:{game}:{option}": [
        f"option:1:{o}" for o in ("open", "mode", "rounds", "instant_win", "bots")
    ],
    "choose:{owner}:{command}:{part}": ["choose:1:board:0", "choose:1:stop:25"],
    "party:{game}:{verb}": [f"party:1:{verb}" for verb in PARTY_VERBS],
    "standings:{game}:{page}": ["standings:1:2"],
    "party_review:{game}": ["party_review:1"],
    "help_on:{topic}:{mode}": [f"help_on:{topic}:thai" for topic in TOPICS],
    "help_tab:{topic}:{mode}": [f"help_tab:{topic}:thai" for topic in TOPICS],
    "ranking:{asker}:{switch}:{board}:{mode}:{period}:{page}": [
        *(f"ranking:1:{switch}:average:ten:all_time:2" for switch in SWITCHES),
        *(f"ranking:1:page:{board}:ten:{period}:2" for board in BOARDS for period in PERIODS),
    ],
    "daily_board:{asker}:{switch}:{span}:{mode}:{period}:{page}": [
        f"daily_board:1:page:{span}:ten:all_time:2" for span in SPANS
    ],
    "puzzle_board:{asker}:{switch}:{span}:{mode}:{period}:{page}": [
        f"puzzle_board:1:page:{span}:ten:all_time:2" for span in SPANS
    ],
    "daily": ["daily"],
    "puzzle:{verb}": [
        "puzzle:open",
        "puzzle:start",
        "puzzle:solution",
        "puzzle:practice",
        "puzzle:again",
    ],
    "puzzle_flip:{game}:{revision}:{tiles}": ["puzzle_flip:1:2:3+4"],
    "start_over:{game}:{revision}": ["start_over:1:2"],
    "reset:{owner}:{player}:{before}": ["reset:1:2:3"],
    "download:{owner}": ["download:1"],
    "delete:{owner}": ["delete:1"],
    "delete_yes:{owner}": ["delete_yes:1"],
    "cancel:{owner}": ["cancel:1"],
}
RETIRED = (
    "move:1:2:level:easy",
    "move:1:2:remove_bot:",
    "review_page:1:2",
    "help",
    "help_page:rules",
)
STATUS = """healthy problems running connected can_save version uptime_seconds servers games_in_play
    players games answers_last_hour stopped_daily_posts failing_messages database_bytes
    free_disk_bytes backups_kept last_backup backup_trouble"""
EXPORT = {
    "names": "server_id name",
    "hidden_from_boards": "server_id name",
    "turns_played_up_to_five": "server_id turns has_solved_a_puzzle",
    "boxes": "game_id server_id mode at score given_away",
    "group_games": "game_id server_id mode at won place",
    "dailies": "game_id server_id day total shared points",
    "puzzles": "game_id server_id day seconds tries undos hints shared points",
    "months": "server_id month points in_first_place",
    "parties_open": "game_id server_id",
    "games": """game_id server_id channel_id message_id ended_or_due_at kind mode language phase
        name roll_off moves""",
}


@pytest.fixture
def database(tmp_path):
    return shutil.copy(FOLDER / "0735af0.db", tmp_path / "shutbox.db")


@pytest.mark.parametrize("shape", IDS)
def test_a_posted_id_keeps_its_meaning(shape):
    for custom_id in IDS[shape]:
        assert shape.format(**buttons.read(custom_id)._asdict()) == custom_id


async def test_the_bot_has_an_answer_for_every_posted_id(world):
    card = await world.slash(world.admin, "help")
    unknown = text(await world.press(world.admin, card, "no-such-button"))
    for custom_id in (each[0] for each in IDS.values()):
        own = custom_id.replace(":1", f":{world.admin.id}", 1)
        assert (
            text(await world.press(world.admin, await world.slash(world.admin, "help"), own))
            != unknown
        )


@pytest.mark.parametrize("custom_id", RETIRED)
async def test_a_retired_button_says_that_it_no_longer_works(world, custom_id):
    card = await world.slash(world.admin, "help")
    assert "no longer works" in text(await world.press(world.admin, card, custom_id))


async def test_the_keys_of_status(world):
    facts = json.loads(
        (await asyncio.to_thread(shutbox, world.settings.database, "status", "--json")).said
    )
    assert set(facts) == set(STATUS.split())
    for key in ("players", "games"):
        assert list(facts[key]) == ["today", "7_days", "30_days"]


def test_the_keys_of_an_export(database, tmp_path):
    found = {}
    for user in (ALICE, EXCLUDED):
        assert shutbox(database, "export", user, tmp_path / f"{user}.json").code == 0
        data = json.loads((tmp_path / f"{user}.json").read_bytes())
        assert set(data) == {"user_id", "how_to_read_moves", *EXPORT}
        found |= {name: set(data[name][0]) for name in EXPORT if data[name]}
    assert found == {name: set(keys.split()) for name, keys in EXPORT.items()}
