"""`python main.py` is the `shutbox` command, for hosting panels that run a file."""

from bot.cli import main

raise SystemExit(main())
