"""This small proxy serves simcord's page, with the demo's own style and script added to it."""

import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib import resources

from aiohttp import ClientSession, web

_OWN = {"/demo.css": "text/css", "/demo.js": "text/javascript"}
_LINKS = (
    b'<link rel="stylesheet" href="/demo.css"><script type="module" src="/demo.js"></script></head>'
)


@asynccontextmanager
async def in_front_of(
    simcord_url: str, port: int | None = None, now: Callable[[], float] = time.time
) -> AsyncIterator[str]:
    """Start the proxy, and give the address to open. `now` is the demo's simulated time.

    The address ends in simcord's key, without which every action is refused.
    """
    behind, _, key = simcord_url.partition("/#")

    async def answer(request: web.Request) -> web.Response:
        if request.path == "/now":
            return web.json_response(now())
        if kind := _OWN.get(request.path):
            own = resources.files("bot.console") / request.path[1:]
            return web.Response(body=own.read_bytes(), content_type=kind)
        headers = {
            name: value for name, value in request.headers.items() if name not in ("Host", "Origin")
        }
        url = behind + request.path_qs
        async with session.request(
            request.method, url, headers=headers, data=await request.read()
        ) as theirs:
            body = await theirs.read()
        kept = {name: value for name, value in theirs.headers.items() if name != "Content-Length"}
        body = body.replace(b"</head>", _LINKS) if request.path == "/" else body
        return web.Response(status=theirs.status, headers=kept, body=body)

    runner = web.ServerRunner(web.Server(answer, access_log=None))  # type: ignore[arg-type]
    async with ClientSession() as session:
        await runner.setup()
        try:
            await web.TCPSite(runner, "127.0.0.1", port or 0).start()
            yield f"http://127.0.0.1:{runner.addresses[0][1]}/#{key}"
        finally:
            await runner.cleanup()
