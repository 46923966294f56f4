"""The rows on host nodes: 10,000 instances that each get and set a position through the same two C functions."""

from collections.abc import Mapping
from pathlib import Path

from .programs import HOSTS, BenchError, Command, output_of
from .workloads import BENCH

TICKS = 1000


def _commands(folder: Path) -> dict[str, Command]:
    def etho(api: str, touches: str) -> Command:
        return [folder / HOSTS, BENCH / "hosts" / "mover.etho.json", api, touches, str(TICKS)]

    twin = BENCH / "hosts" / "movers.lua"
    return {
        "C++": etho("cpp", "undeclared"),
        "C": etho("c", "undeclared"),
        "C++, declared": etho("cpp", "declared"),
        "C, declared": etho("c", "declared"),
        "Lua": ["lua5.4", twin, folder / "libetho-bench-lua.so", str(TICKS)],
        "LuaJIT": ["luajit", twin, folder / "libetho-bench-engine.so", str(TICKS)],
    }


def best_times(commands: Mapping[str, Command], runs: int) -> dict[str, float]:
    """Each command prints its seconds and a checksum. They take turns, and all checksums must agree."""
    best: dict[str, float] = {}
    checksums: set[float] = set()
    for _ in range(runs):
        for side, command in commands.items():
            seconds, checksum = map(float, output_of(command).split())
            best[side] = min(seconds, best.get(side, seconds))
            checksums.add(checksum)
            if len(checksums) > 1:
                raise BenchError(f"the host nodes' results differ at '{side}': {sorted(checksums)}")
    return best


def table(folder: Path, runs: int) -> str:
    best = best_times(_commands(folder), runs)

    def row(work: str, side: str, other: str, ratio: str, goal: str, met: bool) -> str:
        ours, theirs = (best[each] / TICKS * 1e6 for each in (side, other))
        verdict = "met" if met else "**short**"
        return f"| {work} | {ours:.0f} µs a tick, against {theirs:.0f} µs: {ratio} | {goal} | {verdict} |"

    def faster(work: str, side: str, other: str, goal: float) -> str:
        ratio = best[other] / best[side]
        return row(work, side, other, f"{ratio:.2f}× as fast", f"above {goal}×", ratio > goal)

    def costs(work: str, side: str, other: str) -> str:
        ratio = best[side] / best[other]
        return row(work, side, other, f"{ratio:.2f}× the time", "at most 1.5×", ratio <= 1.5)

    return "\n".join(
        [
            "| 10,000 instances that each call two host nodes | Measured | Goal | |",
            "| --- | --- | --- | --- |",
            faster("Nodes that declare nothing, against Lua 5.4", "C++", "Lua", 3),
            faster("Nodes that declare their touches, against LuaJIT's FFI", "C++, declared", "LuaJIT", 1),
            costs("The C API against the C++ API, declaring nothing", "C", "C++"),
            costs("The C API against the C++ API, declaring touches", "C, declared", "C++, declared"),
        ]
    )
