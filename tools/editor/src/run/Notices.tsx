// Where the run has stopped, what has gone wrong, and what the last reload has done.
import { useState } from "react";
import type { Problem } from "../api/document";
import { IconButton } from "../app/Icon";
import { useEditor } from "../app/store";
import { showStop } from "./session";
import { useRun } from "./store";

function ProblemLine({ problem: { file, line, message, hint, graph, node, warning } }: { problem: Problem }) {
  return (
    <p className={warning ? "form-problem warning" : "form-problem"}>
      {file && (
        <button className="run-link" onClick={() => void useEditor.getState().show(file, graph, node)}>
          {line > 0 ? `${file}:${line}` : file}
        </button>
      )}{" "}
      {message} <em>{hint}</em>
    </p>
  );
}

function Stop() {
  const at = useRun((run) => run.state.at);
  const entered = useRun((run) => run.state.entered);
  const hasFailed = useRun((run) => run.state.status === "error");
  const instance = (at ?? entered)?.instance;
  if (!at && !entered) return null;
  return (
    <p className="run-notice stop" role="status" aria-label="Where the run is">
      {hasFailed ? "Failed at" : at ? "Stopped before" : "Stopped on entering"}{" "}
      <button className="run-link" onClick={() => void showStop()}>
        {at?.node ?? entered?.state}
      </button>{" "}
      {at ? `in ${at.graph} (${at.file})` : `of ${entered?.machine}`}
      {instance && `, instance ${instance}`}
    </p>
  );
}

function Report() {
  const report = useRun((run) => run.state.report);
  const tick = useRun((run) => run.reloadedAt);
  const [dismissed, setDismissed] = useState("");
  const text = [...(tick === null ? [] : [`Reloaded at tick ${tick}.`]), ...report].join("\n");
  if (text === "" || text === dismissed) return null;
  return (
    <div className="run-notice run-report">
      <span role="status" aria-label="Report of the reload">
        {text}
      </span>
      <IconButton icon="close" label="Dismiss the report" onClick={() => setDismissed(text)} />
    </div>
  );
}

export function Notices() {
  const problems = useRun((run) => run.state.problems);
  const failure = useRun((run) => run.failure);
  return (
    <div className="run-notices">
      <div role="alert" aria-label="Errors of the run">
        {failure !== null && <p className="form-problem">{failure}</p>}
        {problems.map((problem, index) => (
          <ProblemLine key={index} problem={problem} />
        ))}
      </div>
      <Stop />
      <Report />
    </div>
  );
}
