"""Cost per click beside the two baselines, and memory over a long run."""

from statistics import median

from tools.bench.contender import baseline, shutbox, take_turns
from tools.wire.standin import StandIn

RUNS = 3
LONG_RUN, SAMPLES = 100_000, 5


async def compare() -> None:
    print("200 channels at once")
    ratios = []
    for run in range(1, RUNS + 1):
        async with baseline("floor") as floor, baseline("peer") as peer, StandIn.open() as discord:
            ours = await shutbox(discord)
            await take_turns(floor, peer, ours)
            for name, each in {"floor": floor, "peer": peer, "shutbox": ours}.items():
                figures = f"{each.ms_per_click:.2f} ms CPU/click, {each.calls / each.clicks:.2f} calls/click"
                print(f"  run {run} {name:8}{figures}, {each.megabytes:.1f} MB")
            ratios.append((ours.cpu / floor.cpu, ours.cpu / peer.cpu, ours.megabytes / floor.megabytes))
    cpu, against_peer, memory = map(median, zip(*ratios, strict=True))
    print(f"  median: CPU {cpu:.2f} x floor (limit 1.5), {against_peer:.2f} x peer (aim under 1)")
    print(f"  median: memory {memory:.2f} x floor (limit 1.35)")


async def memory() -> None:
    print(f"Memory over {LONG_RUN:,} clicks")
    async with StandIn.open() as discord:
        ours = await shutbox(discord)
        for sample in range(1, SAMPLES + 1):
            while ours.clicks < LONG_RUN * sample // SAMPLES:
                await ours.burst()
            print(f"  {ours.clicks:>7,} clicks: {ours.megabytes:.1f} MB")
