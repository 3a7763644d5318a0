"""Cost per click beside the two baselines and the last release, and memory over a long run."""

from contextlib import AsyncExitStack
from statistics import median

from tools.bench.contender import baseline, shutbox, take_turns
from tools.wire import release
from tools.wire.standin import StandIn

RUNS = 3
LONG_RUN, SAMPLES = 100_000, 5


async def compare() -> None:
    print("200 channels at once")
    ratios = []
    for run in range(1, RUNS + 1):
        async with AsyncExitStack() as stack:
            old = await stack.enter_async_context(StandIn.open())
            old.command = release.command(release.LAST.unpack(old.home / "release"))
            others = {
                "floor": await stack.enter_async_context(baseline("floor")),
                "peer": await stack.enter_async_context(baseline("peer")),
                "last release": await shutbox(old),
            }
            ours = await shutbox(await stack.enter_async_context(StandIn.open()))
            await take_turns(*others.values(), ours)
            for name, each in {**others, "shutbox": ours}.items():
                figures = (
                    f"{each.ms_per_click:.2f} ms CPU/click, "
                    f"{each.calls / each.clicks:.2f} calls/click"
                )
                print(f"  run {run} {name:18}{figures}, {each.megabytes:.1f} MB")
            memory = ours.megabytes / others["floor"].megabytes
            ratios.append([*(ours.cpu / other.cpu for other in others.values()), memory])
    floor, peer, released, memory = map(median, zip(*ratios, strict=True))
    print(f"  median CPU: {floor:.2f} x floor, {peer:.2f} x peer, {released:.2f} x last release")
    print(f"  median memory: {memory:.2f} x floor")


async def long_run() -> None:
    print(f"Memory over {LONG_RUN:,} clicks")
    async with StandIn.open() as discord:
        ours = await shutbox(discord)
        for sample in range(1, SAMPLES + 1):
            while ours.clicks < LONG_RUN * sample // SAMPLES:
                await ours.burst()
            print(f"  {ours.clicks:>7,} clicks: {ours.megabytes:.1f} MB")
