"""`/shutbox-admin`: settings, time zones, resets and exclusions."""
