"""These helpers play the daily games, plant their results, and read the daily post."""

from bot.game.table import Kind
from tests.storage.history import finish
from tests.world import shown, text

SETTINGS = "shutbox-admin settings"
EXCLUDE = "shutbox-admin exclude"
RESET = "shutbox-admin reset"


async def play(world, user):
    return await world.play_out(user, await world.slash(user, "daily"))


async def lose_daily(world, user):
    """Score 135, which is the worst that there is."""
    return await world.give_up(user, await world.slash(user, "daily"), times=3)


async def scored(world, day, kind=Kind.DAILY, **totals):
    """Plant results by name, for members of the world or for anyone else."""
    ids = {
        name: getattr(world, name).id if hasattr(world, name) else int.from_bytes(name.encode())
        for name in totals
    }
    async with world.store.database.transaction() as db:
        await db.executemany(
            "INSERT OR IGNORE INTO players (guild_id, user_id, name) VALUES (?, ?, ?)",
            [(world.guild.id, ids[name], name.title()) for name in totals],
        )
    await finish(
        world.store, [(day, ids[name], totals[name]) for name in totals], world.guild.id, kind
    )


def posts(world, channel=None):
    """Return the daily posts, in any language. Only they offer a solution in public."""
    messages = (channel or world.channel).history()
    return [each for each in messages if "solution" in str(shown(each).components)]


def latest_post(world):
    return text(shown(posts(world)[-1]))


async def post_now(world):
    """Have the post go out every midnight, and today's at once."""
    await world.slash(world.admin, SETTINGS, daily_post=True, daily_hour=0)
    await world.wait(2)
    return latest_post(world)


def section(card, title):
    """Return the rows under a title, up to the first line that is not a player's."""
    lines = card.splitlines()
    (start,) = [n for n, line in enumerate(lines) if line.startswith(title)]
    rows = []
    for line in lines[start + 1 :]:
        if not line.startswith(("🥇", "🥈", "🥉", "`")):
            break
        rows.append(line)
    return rows
