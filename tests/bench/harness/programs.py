"""Builds, installs and starts the programs that are timed."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .workloads import ETHO, INTERPRETER, JIT, LUA, NATIVE, ROOT, Runner, Workload

BUILD = ROOT / "build" / "bench"
MEASURE = "etho-measure"
HOSTS = "etho-bench-hosts"
TIMEOUT_SECONDS = 600

Command = Sequence[str | Path]

# Debian's packages have the names of their programs.
LUA_COMMANDS = {LUA: ["lua5.4"], INTERPRETER: ["luajit", "-joff"], JIT: ["luajit"]}


class BenchError(Exception):
    """A failure whose message tells the user what went wrong."""


def spell(command: Command) -> str:
    return shlex.join(map(str, command))


def output_of(command: Command, timeout: float | None = TIMEOUT_SECONDS) -> str:
    """Runs a command to its end and returns what it printed."""
    try:
        done = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", timeout=timeout, check=False
        )
    except subprocess.TimeoutExpired:
        raise BenchError(f"`{spell(command)}` did not end within {timeout} s") from None
    except OSError as error:
        raise BenchError(f"cannot start `{spell(command)}`: {error.strerror}") from None
    if done.returncode != 0:
        raise BenchError(f"`{spell(command)}` exited with {done.returncode}\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


def _prepare(command: Command) -> None:
    print(spell(command), file=sys.stderr)
    output_of(command, timeout=None)


def build_etho(with_hosts: bool) -> Path:
    _prepare(["cmake", "-S", ROOT, "-B", BUILD, "-DCMAKE_BUILD_TYPE=Release", "-DBUILD_TESTING=OFF"])
    targets = ["etho-cli", MEASURE, *([HOSTS] if with_hosts else [])]
    _prepare(["cmake", "--build", BUILD, "--target", *targets, "--parallel", str(os.cpu_count() or 1)])
    return BUILD / "bin" / "etho"


def install_lua(runners: Sequence[Runner], with_headers: bool) -> None:
    needed = {LUA_COMMANDS[runner][0] for runner in runners if runner in LUA_COMMANDS}
    missing = sorted(program for program in needed if not shutil.which(program))
    if with_headers and not Path("/usr/include/lua5.4/lua.h").exists():
        missing.append("liblua5.4-dev")
    if missing:
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        _prepare([*apt, "update"])
        _prepare([*apt, "install", "--yes", *missing])


def _native_program(source: Path) -> Path:
    return BUILD / "twins" / source.stem


def build_native(workloads: Sequence[Workload]) -> None:
    for source in sorted({workload.twins.cpp for workload in workloads}):
        program = _native_program(source)
        program.parent.mkdir(parents=True, exist_ok=True)
        _prepare(["g++", "-std=c++20", "-O2", "-ffp-contract=off", source, "-o", program])


def command_for(runner: Runner, workload: Workload, etho: Path) -> Command:
    if runner == ETHO:
        return [etho, "run", workload.scenario]
    if runner == NATIVE:
        return [_native_program(workload.twins.cpp), workload.name]
    return [*LUA_COMMANDS[runner], workload.twins.lua, workload.name]
