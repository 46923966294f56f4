"""The results as Markdown, and their place in the manual."""

import platform
import re
from collections.abc import Sequence
from pathlib import Path

from .programs import LUA_COMMANDS, BenchError, output_of
from .timing import Result
from .workloads import ETHO, NATIVE, PEERS, Runner

BEGIN = "<!-- bench:begin -->"
END = "<!-- bench:end -->"


def _row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def table(results: Sequence[Result]) -> str:
    runners = [runner for runner in (ETHO, *PEERS) if any(runner in result.seconds for result in results)]
    lines = [
        _row(["Workload", *(runner.title for runner in runners), "Etho's speed", "Goal"]),
        _row(["---", *("---:" for _ in runners), "---", "---"]),
    ]
    for result in results:
        workload = result.workload
        times = [f"{result.seconds[runner] * 1000:,.0f}" if runner in result.seconds else "" for runner in runners]
        verdict = "**short**" if result.verdict == "short" else result.verdict
        goal = "none" if workload.goal is None else f"{workload.goal:g}×, {verdict}"
        speed = f"{result.ratio_text} {workload.peer.title}"
        lines.append(_row([f"`{workload.name}`: {workload.summary}", *times, speed, goal]))
    return "\n".join(lines)


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    fields = dict(re.findall(r"^(.+?)\s*: (.+)$", info.read_text(encoding="utf-8") if info.exists() else "", re.M))
    name: str = fields.get("model name", platform.machine())
    # A virtual machine often gives only the brand as its name.
    return f"{name} (family {fields['cpu family']}, model {fields['model']})" if "cpu family" in fields else name


def _version(runner: Runner) -> str:
    if runner == NATIVE:
        return f"g++ {output_of(['g++', '-dumpfullversion']).strip()} at `-O2`"
    return " ".join(output_of([*LUA_COMMANDS[runner], "-v"]).split()[:2])


def conditions(etho: Path, runners: Sequence[Runner], runs: int) -> str:
    """What a reader needs to know to repeat the figures."""
    named = re.search(r"^instruction set: (.+)$", output_of([etho, "--version"]), re.M)
    if not named:
        raise BenchError(f"`{etho} --version` printed no line `instruction set: NAME`")
    versions = dict.fromkeys(_version(runner) for runner in runners)
    return (
        f"Times are milliseconds for the whole process on one thread, best of {runs}.\n"
        f"Processor: {_processor()}. Instruction set: {named[1]}.\n"
        f"Peers: {', '.join(versions)}."
    )


def around_markers(page: Path) -> tuple[str, str]:
    """The page up to and from its marker comments, both included."""
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    before, begin, rest = text.partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        raise BenchError(f"{page} needs a line {BEGIN} and a later line {END}, for the table to go between")
    return before + begin, end + after


def rewrite(page: Path, markdown: str) -> None:
    before, after = around_markers(page)
    page.write_text(f"{before}\n\n{markdown}\n\n{after}", encoding="utf-8")
