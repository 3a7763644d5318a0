"""Who gets which language, over the wire."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

from bot.ui.picker import HELP
from bot.ui.words import say, speaking
from tools.wire import player
from tools.wire.messages import buttons, text
from tools.wire.payloads import ALICE, BOB, CAROL, CHANNEL
from tools.wire.standin import StandIn, answer, until

ROOT = Path(__file__).parent.parent.parent
SYNC = "PUT applications/N/commands"


def said(locale, sentence, **values):
    """As the catalogue has it, which must not be English."""
    with speaking(locale):
        assert say(sentence) != sentence, f"{locale} has no translation of {sentence!r}"
        return say(sentence, **values)


async def test_a_table_keeps_its_openers_language_and_each_refusal_its_readers(discord):
    discord.locales = {ALICE: "de", BOB: "ja", CAROL: "es-419"}
    await discord.launch()
    card = answer(await discord.slash(ALICE, "shutbox start"))
    card = answer(await discord.click(BOB, card, said("de", "Join")))
    assert said("de", "{taken} of {seats} seats taken", taken=2, seats=8) in text(card)
    add_bot = said("de", "Add bot")
    refused = await asyncio.gather(
        *(discord.click(user, card, add_bot) for user in [BOB, CAROL] * 10)
    )
    why = "Only the host can do that. They are marked in the list of players."
    assert [text(answer(each)) for each in refused] == [said("ja", why), said("es", why)] * 10
    with speaking("de"):
        start = say("Start")  # which may be the same word
    await discord.click(ALICE, card, start)
    await discord.kill()
    await discord.launch(SHUTBOX_TURN_SECONDS="1")
    await until(lambda: said("de", "Play again") in buttons(discord.current(card)))


async def test_a_servers_language_rules_what_is_public_and_nothing_else(discord):
    discord.locales = {BOB: "fr", CAROL: "it"}
    await discord.launch()
    await discord.slash(ALICE, "shutbox-admin settings", admin=True, language="ru")
    await discord.kill()
    await discord.launch()
    assert said("ru", "Join") in buttons(answer(await discord.slash(BOB, "shutbox start")))
    assert said("ru", "Play") in buttons(answer(await discord.slash(BOB, "shutbox party")))
    assert said("ru", "Best average") in text(
        answer(await discord.slash(BOB, "shutbox leaderboard"))
    )
    assert said("fr", "Give up") in buttons(answer(await discord.slash(BOB, "shutbox daily")))
    assert "Give up" in buttons(answer(await discord.slash(CAROL, "shutbox practice")))
    await discord.slash(ALICE, "shutbox-admin settings", admin=True, language="auto")
    assert said("fr", "Join") in buttons(
        answer(await discord.slash(BOB, "shutbox start", channel=CHANNEL + 1))
    )


async def test_descriptions_are_translated_and_synced_once_for_each_change(tmp_path):
    """It runs a copy of the source as a hosting panel would, so that a catalogue can be
    corrected.
    """
    for name in ("bot", "cogs"):
        shutil.copytree(ROOT / name, tmp_path / name)
    command = [sys.executable, shutil.copy(ROOT / "main.py", tmp_path)]
    async with StandIn.open(command, seed=0) as discord:

        async def syncs_after_a_start(expected):
            """A sync that is not due would go out long before a whole game has been played."""
            asked = discord.rest.calls["GET applications/N/commands"]
            await discord.launch()
            await until(lambda: discord.rest.calls["GET applications/N/commands"] > asked)
            await until(lambda: discord.log.count("commands are registered") >= expected)
            lobby = answer(await discord.slash(ALICE, "shutbox start", rounds=3))
            await player.play_out(discord, ALICE, lobby)
            await discord.kill()
            return discord.rest.calls[SYNC]

        assert [await syncs_after_a_start(1) for _ in range(2)] == [1, 1]
        german = tmp_path / "bot/ui/locales/de.po"
        german.write_text(german.read_text("utf-8").replace(said("de", HELP), "Lerne es"), "utf-8")
        assert [await syncs_after_a_start(2) for _ in range(2)] == [2, 2]
    (group,) = [each for each in discord.rest.commands if each["name"] == "shutbox"]
    commands = {each["name"]: each for each in group["options"]}
    assert commands["help"]["description_localizations"]["de"] == "Lerne es"
    assert {"es-ES", "es-419", "pt-BR", "ko"} < set(commands["start"]["description_localizations"])
    mode = commands["start"]["options"][0]
    assert mode["choices"][0]["name_localizations"]["fr"] == said("fr", "Classic: tiles 1 to 9")
    assert not any(each.get("name_localizations") for each in (mode, *commands.values()))


def test_an_english_game_loads_no_catalogue_and_draws_no_chart():
    program = "import sys, bot.cli, bot.process.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "bot.process.client" in loaded
    assert "babel.messages" not in loaded
    assert "PIL" not in loaded
