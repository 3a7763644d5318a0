"""Anything that a person could do.

Commands, options, buttons and menus are all read from the bot.
"""

from unittest.mock import patch

from discord import AppCommandOptionType as Option, ComponentType
from simcord.interactions import command_leaves

from tests.stateful.club import controls
from tests.world import DAY, HOUR

TYPED = ["Europe/Paris", "Auckland", "UTC-11", "IST", "nowhere", "@everyone **"]
SPANS = {
    "wait": [1, 3, 21, 61, 125],
    "skip": [30, 125, 310, 610, 16 * 60, HOUR + 5, DAY + 5, 9 * DAY],
    "stall": [10, 200, HOUR, DAY],
    "restart": [0, 30, HOUR, DAY],
}


def commands(club, user, channel):
    """Each command that Discord would offer, with its options."""
    visible = club.env.backend.visible_commands(user_id=user.id, channel_id=channel.id)
    leaves = [leaf for command in visible for leaf in command_leaves(command)]
    return {" ".join(path): leaf.get("options") or [] for path, leaf in leaves}


def fill(club, rng, options):
    wanted = [each for each in options if each.get("required") or rng.random() < 0.45]
    return {each["name"]: _value(club, rng, each) for each in wanted}


def _value(club, rng, option):
    if option.get("choices"):
        return rng.choice(option["choices"])["value"]
    low, high = option.get("min_value", 0), option.get("max_value", 100)
    values = {
        Option.string: TYPED,
        Option.integer: [low, low, min(low + 1, high), high, rng.randint(low, high)],
        Option.boolean: [False, True],
        Option.user: club.people,
        Option.channel: club.channels,
        Option.role: [club.role],
    }
    return rng.choice(values[Option(option["type"])])


async def any_command(club, rng):
    user, channel = (
        rng.choice([*club.people, club.mod]),
        rng.choice([*club.channels, club.channels[0]]),
    )
    name, options = rng.choice(sorted(commands(club, user, channel).items()))
    answer = await club.slash(user, channel, name, **fill(club, rng, options))
    for _ in range(3):  # so that questions get answered
        if answer and controls(answer) and rng.random() < 0.8:
            answer = await use(club, rng, user, answer)


async def any_control(club, rng):
    if card := _some(rng, [card for card in club.cards() if controls(card)]):
        user = rng.choice(club.viewers(card))
        answer = await use(club, rng, user, card)
        if answer and controls(answer) and rng.random() < 0.5:
            await use(club, rng, user, answer)


async def double_tap(club, rng):
    """Press a control, and at once press whatever the card then has."""
    if card := _some(rng, [card for card in club.cards() if controls(card)]):
        user = rng.choice(club.viewers(card))
        await use(club, rng, user, card)
        card = club.card(card.channel_id, card.id)
        if card and controls(card):
            club.trail.append("the next press is a second tap")
            with patch.object(club.world.press_clock, "gap", 0):
                await use(club, rng, user, card)


async def old_button(club, rng):
    if card := _some(rng, [card for card in club.cards() if club.offered.get(card.id)]):
        await club.press(
            rng.choice(club.viewers(card)), card, _some(rng, list(club.offered[card.id]))
        )


async def delete_card(club, rng):
    if card := _some(rng, [card for card in club.cards() if not card.ephemeral]):
        await club.delete(card)


async def pass_time(club, rng):
    how = rng.choice(["wait", "wait", "skip", "skip", "stall", "restart"])
    await club.pass_time(how, rng.choice(SPANS[how]))


async def use(club, rng, user, card):
    """Any button or menu on a card."""
    control = rng.choice(controls(card))
    match ComponentType(control["type"]):
        case ComponentType.button:
            return await club.press(user, card, control["custom_id"])
        case ComponentType.string_select:
            values = [option["value"] for option in control["options"]]
        case ComponentType.channel_select:
            values = club.channels
        case _:
            values = club.people
    count = rng.randint(
        control.get("min_values", 1), min(control.get("max_values", 1), len(values))
    )
    return await club.select(user, card, control["custom_id"], rng.sample(values, count))


def _some(rng, oldest_first):
    """Any of them, and more often a recent one."""
    return (
        rng.choice(oldest_first[-rng.choice([3, 8, len(oldest_first)]) :]) if oldest_first else None
    )
