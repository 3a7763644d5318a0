"""What the cogs share: getting an answer to Discord, in time and in order."""
