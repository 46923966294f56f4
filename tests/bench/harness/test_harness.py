"""Run with `python3 -m unittest discover -s tests/bench`. Needs neither Etho nor Lua."""

import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from . import chart, hosts, report
from .programs import BenchError
from .timing import Result, time_workload
from .workloads import BENCH, ETHO, JIT, WORKLOADS

GUARDS = WORKLOADS[0]


def guards_at(ratio: float) -> Result:
    return Result(GUARDS, {ETHO: 1, JIT: ratio})


class HarnessTest(unittest.TestCase):
    def test_every_scenario_is_a_workload_with_twins_and_a_result(self) -> None:
        self.assertEqual({workload.scenario for workload in WORKLOADS}, set(BENCH.glob("*.scenario.json")))
        for workload in WORKLOADS:
            self.assertTrue(workload.expected_lines())
            self.assertIn(f"workloads.{workload.name}()", workload.twins.lua.read_text(encoding="utf-8"))
            self.assertIn(f'"{workload.name}"', workload.twins.cpp.read_text(encoding="utf-8"))

    def test_host_nodes_get_a_time_only_if_all_results_agree(self) -> None:
        sides = {"a": ["echo", "0.5 7"], "b": ["echo", "2 7"]}
        self.assertEqual(hosts.best_times(sides, 1), {"a": 0.5, "b": 2})
        with self.assertRaises(BenchError):
            hosts.best_times({**sides, "c": ["echo", "1 8"]}, 1)

    def test_only_the_right_result_gets_a_time(self) -> None:
        right = f"print({GUARDS.expected_lines()[0]!r})"
        self.assertGreater(time_workload(GUARDS, {ETHO: [sys.executable, "-c", right]}, 1).seconds[ETHO], 0)
        for script, message in (("print('alerts 0')", "printed"), (f"{right}; exit(3)", "exited with 3")):
            with self.assertRaisesRegex(BenchError, message):
                time_workload(GUARDS, {ETHO: [sys.executable, "-c", script]}, 1)

    def test_a_near_miss_is_short(self) -> None:
        self.assertIn("| 1,000 | 1,999 | 1.99× LuaJIT | 2×, **short** |", report.table([guards_at(1.999)]))
        self.assertIn("| 2.00× LuaJIT | 2×, met |", report.table([guards_at(2)]))

    def test_only_the_text_between_the_markers_is_rewritten(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "speed.md"
            page.write_text(f"above\n{report.BEGIN}\nold\n{report.END}\nbelow\n", encoding="utf-8")
            report.rewrite(page, "new")
            self.assertEqual(page.read_text(encoding="utf-8"), f"above\n{report.BEGIN}\n\nnew\n\n{report.END}\nbelow\n")
            page.write_text(f"{report.END}\n{report.BEGIN}\n", encoding="utf-8")
            with self.assertRaisesRegex(BenchError, "needs a line"):
                report.rewrite(page, "new")

    def test_a_loss_points_left_from_where_a_win_starts(self) -> None:
        picture = ElementTree.fromstring(chart.draw([guards_at(0.1), guards_at(30)]))
        loss, win = (picture.findall(f"*[@class='{verdict}']")[0].attrib for verdict in ("short", "met"))
        self.assertAlmostEqual(float(loss["x"]) + float(loss["width"]), float(win["x"]), delta=0.2)
        self.assertGreaterEqual(float(loss["x"]), chart.PLOT_LEFT)
        self.assertLessEqual(float(win["x"]) + float(win["width"]), chart.PLOT_RIGHT)
