"""This feature is `/shutbox-admin`: a server's settings, resets and exclusions."""
