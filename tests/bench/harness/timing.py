"""Times whole processes side by side, and accepts a time only with the right result."""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from .programs import BenchError, Command, output_of, spell
from .workloads import ETHO, Runner, Workload


@dataclass(frozen=True)
class Result:
    workload: Workload
    seconds: Mapping[Runner, float]

    @property
    def ratio(self) -> float:
        """How many times as fast as the workload's peer Etho was."""
        return self.seconds[self.workload.peer] / self.seconds[ETHO]

    @property
    def ratio_text(self) -> str:
        """Rounded down, so that a ratio just short of its goal never reads as the goal."""
        return f"{int(self.ratio * 100) / 100:.2f}×"

    @property
    def verdict(self) -> str:
        if self.workload.goal is None:
            return "no goal"
        return "met" if self.ratio >= self.workload.goal else "short"


def time_workload(workload: Workload, commands: Mapping[Runner, Command], runs: int) -> Result:
    """Keeps each runner's best time. They take turns, so that a busy spell on the machine slows them all."""
    expected = workload.expected_lines()
    times: dict[Runner, list[float]] = {runner: [] for runner in commands}
    for _ in range(runs):
        for runner, command in commands.items():
            start = time.perf_counter()
            output = output_of(command)
            times[runner].append(time.perf_counter() - start)
            if output.splitlines() != expected:
                raise BenchError(f"`{spell(command)}` printed {output.splitlines()}, not {expected}")
    return Result(workload, {runner: min(seconds) for runner, seconds in times.items()})
