import json
import shutil

import pytest

from tests.released.reading import FOLDER, OTHER_SERVERS
from tools.wire.payloads import Room
from tools.wire.release import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def source(release, tmp_path_factory):
    return release.unpack(tmp_path_factory.mktemp(release.commit))


@pytest.fixture
def recorded(release):
    return json.loads((FOLDER / f"{release}.json").read_text("utf-8"))


@pytest.fixture
async def upgraded(discord, release, recorded):
    discord.database.parent.mkdir()
    shutil.copy(FOLDER / f"{release}.db", discord.database)
    cards = [card for group in ("finished", "live", "open") for card in recorded[group].values()]
    for card in (*cards, *(each["page"] for each in recorded["menus"])):
        discord.rest.messages[card["id"]] = card
    discord.rest.rooms.update(
        {int(channel): Room(*room) for channel, room in recorded["rooms"].items()}
    )
    if release.format >= 4:
        for server in OTHER_SERVERS:
            discord.join(server["guild"])
    discord.set_clock(recorded["now"] + 60)
    await discord.launch()
    return discord
