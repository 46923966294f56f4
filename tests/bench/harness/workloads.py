"""What is timed, against whom, and with what goal. A new workload is a scenario, its two twins and a row here."""

import json
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent.parent
ROOT = BENCH.parent.parent


@dataclass(frozen=True)
class Runner:
    """A program that runs workloads: `key` names it on the command line, `title` in the table."""

    key: str
    title: str


ETHO = Runner("etho", "Etho")
LUA = Runner("lua5.4", "Lua 5.4")
INTERPRETER = Runner("luajit-joff", "LuaJIT -joff")
JIT = Runner("luajit", "LuaJIT")
NATIVE = Runner("native", "C++")
PEERS = (LUA, INTERPRETER, JIT, NATIVE)


@dataclass(frozen=True)
class Twins:
    """The files that hold a workload in Lua and in C++. Each takes the workload's name as its argument."""

    lua: Path
    cpp: Path


@dataclass(frozen=True)
class Workload:
    """`goal` is how many times as fast as `peer` Etho should be. Without one, the ratio is only reported."""

    name: str
    summary: str
    twins: Twins
    peer: Runner
    goal: float | None

    @property
    def scenario(self) -> Path:
        return BENCH / f"{self.name}.scenario.json"

    def expected_lines(self) -> list[str]:
        steps = json.loads(self.scenario.read_text(encoding="utf-8"))["steps"]
        return [line for step in steps for line in step.get("expect", {}).get("log", [])]


_BASIC = Twins(BENCH / "peers.lua", BENCH / "native.cpp")
_GUARDS, _CROWDS, _FLOWS, _FUNCTIONS, _DATA = (
    Twins(BENCH / "twins" / f"{stem}.lua", BENCH / "twins" / f"{stem}.cpp")
    for stem in ("guards", "crowds", "flows", "functions", "data")
)

WORKLOADS = (
    Workload("guards", "10,000 guards patrol and chase", _BASIC, JIT, 2),
    Workload("moves", "10,000 machines change state", _BASIC, JIT, 2),
    Workload("guards_alarm", "guards who raise a global alarm", _GUARDS, JIT, 1),
    Workload("guards_send", "guards who send an event", _GUARDS, JIT, 1),
    Workload("guards_wait", "guards who begin a wait", _GUARDS, JIT, 1),
    Workload("mandelbrot", "float loops in one flow", _BASIC, INTERPRETER, 2),
    Workload("sieve", "a list in one flow", _BASIC, INTERPRETER, 2),
    Workload("market", "every turn reads and writes a global", _CROWDS, INTERPRETER, 2),
    Workload("events", "sent and broadcast events", _CROWDS, INTERPRETER, 2),
    Workload("text", "formatting and comparing texts", _FLOWS, INTERPRETER, 2),
    Workload("calls", "calls of small behaviors", _FLOWS, INTERPRETER, 2),
    Workload("recursion", "a behavior that calls itself", _FLOWS, INTERPRETER, 2),
    Workload("single", "one instance, one small update", _FLOWS, INTERPRETER, 2),
    Workload("functions", "calls of pure and exec functions", _FUNCTIONS, INTERPRETER, 1),
    Workload("function_recursion", "a pure function that calls itself", _FUNCTIONS, INTERPRETER, 1),
    Workload("maps", "maps with int and text keys", _DATA, INTERPRETER, 1),
    Workload("structs", "a list of structs in one flow", _DATA, INTERPRETER, 1),
    Workload("tweens", "a crowd in eased tweens", _DATA, INTERPRETER, 1),
    Workload("timers", "a crowd on repeating timers", _CROWDS, INTERPRETER, None),
    Workload("delays", "a crowd in Delay loops", _CROWDS, INTERPRETER, None),
    Workload("churn", "spawning and destroying", _CROWDS, INTERPRETER, None),
)
