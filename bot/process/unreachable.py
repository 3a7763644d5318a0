"""This module tells the operator what to do when Discord cannot be reached or refuses the bot."""

import aiohttp
import discord

from bot.settings import HOW_TO_GET_A_TOKEN, Settings

UNREACHABLE = (OSError, aiohttp.ClientError, discord.HTTPException, discord.GatewayNotFound)
TOKEN_REJECTED = (
    f"Discord rejected DISCORD_TOKEN. It may be mistyped, or have been reset.\n{HOW_TO_GET_A_TOKEN}"
)


def token_rejected(settings: Settings) -> str:
    return f"{TOKEN_REJECTED}\n{settings.token_source}".rstrip()


def advice(error: Exception) -> str | None:
    """What to do about a failure that may never pass by itself."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return (
            "Python cannot verify Discord's certificate. "
            "On macOS, run Install Certificates.command in "
            "Applications/Python 3.x. Elsewhere, install the ca-certificates package and check "
            "the clock."
        )
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return (
            "The proxy refused the connection. Check the address and the password in SHUTBOX_PROXY."
        )
    return None
