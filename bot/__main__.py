"""`python -m bot` is the `shutbox` command."""

from bot.cli import main

raise SystemExit(main())
