"""A stand-in for Discord on loopback, which drives the bot's real process. It is not Discord."""
