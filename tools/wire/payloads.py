"""The ids and objects that the stand-in sends."""

import itertools
import time
from typing import NamedTuple

from tools.wire.messages import Json

APP, GUILD, CHANNEL = 900_000_000_000_000_001, 900_000_000_000_000_002, 900_000_000_000_000_003
ALICE, BOB, CAROL = 800_000_000_000_000_001, 800_000_000_000_000_002, 800_000_000_000_000_003
ROLE = GUILD + 200
TOKEN = "standin.not-a-real.token"
MEMBER_PERMISSIONS, ALL_PERMISSIONS = 1 << 10 | 1 << 11 | 1 << 31 | 1 << 38, (1 << 47) - 1

_DISCORD_EPOCH_MS = 1_420_070_400_000
_serial = itertools.count()


def first_id_at(at: float) -> int:
    return (int(at * 1000) - _DISCORD_EPOCH_MS) << 22


def snowflake() -> str:
    return str(first_id_at(time.time()) | next(_serial) % (1 << 22))


def user(user_id: int) -> Json:
    return {
        "id": str(user_id), "username": f"u{user_id}", "global_name": f"player{user_id % 100_000}",
        "discriminator": "0", "avatar": None, "bot": user_id == APP,
    }  # fmt: skip


def application() -> Json:
    return {
        "id": str(APP), "name": "Shut the Box", "description": "", "icon": None, "flags": 0,
        "verify_key": "",
        "bot_public": True, "bot_require_code_grant": False, "owner": user(ALICE),
        "integration_types_config": {"0": {}, "1": {}},
    }  # fmt: skip


def blank_message(channel_id: int | str) -> Json:
    return {
        "id": snowflake(), "channel_id": str(channel_id), "author": user(APP), "type": 20,
        "flags": 0,
        "content": "", "embeds": [], "components": [], "attachments": [], "mentions": [],
        "mention_roles": [],
        "pinned": False, "mention_everyone": False, "tts": False, "edited_timestamp": None,
        "timestamp": "2026-01-01T00:00:00+00:00",
    }  # fmt: skip


class Room(NamedTuple):
    """Where a channel is.

    With no guild it is a DM, and with an installer the bot is only their app.
    """

    guild: int | None = GUILD
    installer: int | None = None


def member(user_id: int, admin: bool = False) -> Json:
    return {
        "user": user(user_id), "roles": [], "flags": 0, "joined_at": "2026-01-01T00:00:00+00:00",
        "permissions": str(ALL_PERMISSIONS if admin else MEMBER_PERMISSIONS),
    }  # fmt: skip


def channel(channel_id: int, guild_id: int = GUILD) -> Json:
    return {
        "id": str(channel_id), "type": 0, "name": "games", "position": 0, "guild_id": str(guild_id),
        "permission_overwrites": [],
    }  # fmt: skip


def role(role_id: int) -> Json:
    return {
        "id": str(role_id),
        "name": "players",
        "permissions": "0",
        "flags": 0,
        "mentionable": True,
    }


def guild(guild_id: int = GUILD) -> Json:
    """Describe a server that has the bot as a member. Only `GUILD` lists a channel and a role."""
    everyone = {
        "id": str(guild_id),
        "name": "@everyone",
        "permissions": str(MEMBER_PERMISSIONS),
        "flags": 0,
    }
    bare = {
        "id": str(guild_id), "name": "Stand-in", "owner_id": str(ALICE), "unavailable": False,
        "member_count": 4, "roles": [everyone], "channels": [], "members": [member(APP)],
    }  # fmt: skip
    if guild_id != GUILD:
        return bare
    return bare | {"roles": [everyone, role(ROLE)], "channels": [channel(CHANNEL)]}


def interaction(
    kind: int, data: Json, user_id: int, channel_id: int, room: Room, admin: bool
) -> Json:
    token, owners = (
        snowflake(),
        {"1": str(room.installer)} if room.installer else {"0": str(room.guild or 0)},
    )
    event = {
        "id": token, "token": token, "application_id": str(APP), "type": kind, "data": data,
        "version": 1,
        "channel_id": str(channel_id), "locale": "en-US", "attachment_size_limit": 10 << 20,
        "entitlements": [], "app_permissions": str(0 if room.installer else MEMBER_PERMISSIONS),
        "authorizing_integration_owners": owners,
    }  # fmt: skip
    if room.guild is None:
        chat = {"id": str(channel_id), "type": 1, "recipients": [user(user_id)]}
        return event | {
            "context": 2 if room.installer else 1,
            "user": user(user_id),
            "channel": chat,
        }
    return event | {
        "context": 0, "member": member(user_id, admin), "guild_id": str(room.guild),
        "guild": {"id": str(room.guild), "locale": "en-US", "features": []},
        "channel": channel(channel_id, room.guild),
    }  # fmt: skip
