"""The command line of tests/bench/run."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from . import chart, hosts, programs, report
from .programs import HOSTS, MEASURE, BenchError
from .timing import Result, time_workload
from .workloads import ETHO, JIT, LUA, NATIVE, PEERS, ROOT, WORKLOADS, Runner, Workload

PAGE = ROOT / "docs" / "speed.md"
CHART = ROOT / "docs" / "images" / "speed.svg"
NAMES = [*(workload.name for workload in WORKLOADS), MEASURE, HOSTS]
PEER_KEYS = {peer.key: peer for peer in PEERS}


def _peer_list(keys: str) -> list[Runner]:
    try:
        return [PEER_KEYS[key] for key in keys.split(",")]
    except KeyError as key:
        raise argparse.ArgumentTypeError(
            f"{key} is none of {', '.join(PEER_KEYS)}; workloads go before --peers"
        ) from None


def _parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description="Builds Etho, times it beside Lua, LuaJIT and C++, and prints a Markdown table. "
        "Installs luajit, lua5.4 and its headers with apt if they are missing.",
        epilog="Exits with 1 if a program fails or prints a wrong result. A missed goal is only reported.",
    )
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=f"run only these, of: {', '.join(NAMES)}")
    parser.add_argument("--etho", type=Path, metavar="PATH", help="time this program and skip its build")
    parser.add_argument(
        "--peers",
        type=_peer_list,
        nargs="?",
        const=[],
        default=PEERS,
        metavar="LIST",
        help=f"run only the peer that each goal names, and those listed with commas, of: {', '.join(PEER_KEYS)}",
    )
    parser.add_argument("--runs", type=int, default=5, metavar="N", help="keep the best of N runs (default 5)")
    parser.add_argument("--write", action="store_true", help="put the results in docs/speed.md and its chart")
    options = parser.parse_args()
    for name in options.names:
        if name not in NAMES:
            parser.error(f"there is no workload '{name}'; choose from {', '.join(NAMES)}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.write and (options.names or set(options.peers) != set(PEERS)):
        parser.error("--write publishes the whole table, so it takes neither workloads nor --peers")
    return options


def _time_all(workloads: Sequence[Workload], peers: Sequence[Runner], etho: Path, runs: int) -> list[Result]:
    """Leaves out a workload that fails, so that it does not hide the others."""
    results = []
    for workload in workloads:
        commands = {runner: programs.command_for(runner, workload, etho) for runner in (ETHO, workload.peer, *peers)}
        try:
            result = time_workload(workload, commands, runs)
        except BenchError as error:
            print(f"{workload.name}: {error}", file=sys.stderr)
        else:
            print(f"{workload.name}: {result.ratio_text} {workload.peer.title}", file=sys.stderr)
            results.append(result)
    return results


def _benchmark(options: argparse.Namespace) -> None:
    if options.write:
        report.around_markers(PAGE)  # Fails now rather than after minutes of timing.
    names = options.names or NAMES
    workloads = [workload for workload in WORKLOADS if workload.name in names]
    peers = [peer for peer in PEERS if peer in options.peers or any(peer == each.peer for each in workloads)]
    with_hosts = HOSTS in names
    programs.install_lua([*peers, LUA, JIT] if with_hosts else peers, with_headers=with_hosts and not options.etho)
    etho = options.etho.absolute() if options.etho else programs.build_etho(with_hosts)
    conditions = report.conditions(etho, peers, options.runs)
    if NATIVE in peers:
        programs.build_native(workloads)

    results = _time_all(workloads, options.peers, etho, options.runs)
    sections = [report.table(results), conditions] if results else []
    print("\n\n".join(sections), flush=True)
    measure = etho.with_name(MEASURE)
    if MEASURE in options.names or (not options.names and measure.exists()):
        sections.append(programs.output_of([measure]).strip())
        print(f"\n{sections[-1]}")
    if HOSTS in options.names or (not options.names and etho.with_name(HOSTS).exists()):
        sections.append(hosts.table(etho.parent, options.runs))
        print(f"\n{sections[-1]}")
    if len(results) < len(workloads):
        raise BenchError(f"{len(workloads) - len(results)} of {len(workloads)} workloads failed")
    if options.write:
        report.rewrite(PAGE, "\n\n".join(sections))
        CHART.parent.mkdir(exist_ok=True)
        CHART.write_text(chart.draw(results), encoding="utf-8")


def main() -> int:
    try:
        _benchmark(_parse_options())
    except BenchError as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0
