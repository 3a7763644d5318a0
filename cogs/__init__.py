"""Discord's way in: commands, clicks and timers. Each reads, calls and replies."""
