"""The running bot: connecting, the client and its cogs, the clocks, the heartbeat and the backups."""
