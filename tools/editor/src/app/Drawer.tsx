// The drawer at the bottom, with the run and the problems. It opens by itself when a run starts.
import { useEffect, useState } from "react";
import type { Problem } from "../api/document";
import { showInChart } from "../chart/selection";
import { RunPanel } from "../run/RunPanel";
import { useRun } from "../run/store";
import { classes } from "./classes";
import { IconButton } from "./Icon";
import { useEditor } from "./store";

const mostProblems = 500;

async function goTo({ file, graph, node, rule, line, column }: Problem) {
  const { show } = useEditor.getState();
  await show(file, graph, node);
  const now = useEditor.getState();
  if (now.path !== file || now.graph?.nodes.some(({ id }) => id === node)) return;
  if (rule && now.behavior) showInChart(rule.machine, { rule: rule.index });
  else useEditor.setState({ tab: "text", target: { line, column } });
}

function Problems({ problems }: { problems: Problem[] }) {
  if (problems.length === 0) return <p className="empty">No problems.</p>;
  return (
    <div className="problems">
      {problems.slice(0, mostProblems).map((problem, index) => (
        <button key={index} className={problem.warning ? "is-warning" : "is-error"} onClick={() => void goTo(problem)}>
          <b>{problem.warning ? "Warning" : "Error"}</b>
          <span>
            {problem.message} <em>{problem.hint}</em>
          </span>
          <small>{`${problem.file}:${problem.line}:${problem.column}`}</small>
        </button>
      ))}
    </div>
  );
}

export function Drawer() {
  const problems = useEditor((editor) => editor.view?.problems) ?? [];
  const [open, setOpen] = useState<"run" | "problems" | null>(null);
  const wantsRun = useRun(({ state, failure }) => state.status !== "none" || state.problems.length > 0 || !!failure);
  useEffect(() => {
    if (wantsRun) setOpen("run");
  }, [wantsRun]);
  const hasErrors = problems.some((problem) => !problem.warning);
  return (
    <footer className="drawer">
      <nav className="tabs" role="tablist" aria-label="Drawer">
        <button role="tab" aria-selected={open === "run"} onClick={() => setOpen("run")}>
          Run
        </button>
        <button role="tab" aria-selected={open === "problems"} onClick={() => setOpen("problems")}>
          Problems
          <span className={classes("count", problems.length > 0 && (hasErrors ? "is-error" : "is-warning"))}>
            {problems.length}
          </span>
        </button>
        <span className="tabs-note">{open !== "problems" && problems[0]?.message}</span>
        <IconButton
          icon={open ? "down" : "up"}
          label={open ? "Close the drawer" : "Open the drawer"}
          onClick={() => setOpen(open ? null : "run")}
        />
      </nav>
      <div className="drawer-body" hidden={open !== "run"}>
        <RunPanel />
      </div>
      {open === "problems" && (
        <div className="drawer-body is-short">
          <Problems problems={problems} />
        </div>
      )}
    </footer>
  );
}
