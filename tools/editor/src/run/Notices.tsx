// Where the run has stopped, what has gone wrong, and what the last reload has done.
import type { Problem } from "../api/document";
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
      {message} {hint}
    </p>
  );
}

export function Notices() {
  const at = useRun((run) => run.state.at);
  const problems = useRun((run) => run.state.problems);
  const report = useRun((run) => run.state.report);
  const failure = useRun((run) => run.failure);
  const hasFailed = useRun((run) => run.state.status === "error");
  return (
    <div className="run-notices">
      <div role="alert" aria-label="Errors of the run">
        {failure !== null && <p className="form-problem">{failure}</p>}
        {problems.map((problem, index) => (
          <ProblemLine key={index} problem={problem} />
        ))}
      </div>
      {at && (
        <p className="run-notice stop" role="status" aria-label="Where the run is">
          {hasFailed ? "Failed at" : "Stopped before"}{" "}
          <button className="run-link" onClick={() => void showStop()}>
            {at.node}
          </button>{" "}
          in {at.graph}, {at.file}
          {at.instance && `, for ${at.instance}`}
        </p>
      )}
      {report.length > 0 && (
        <p className="run-notice" role="status" aria-label="Report of the reload">
          {report.join(" · ")}
        </p>
      )}
    </div>
  );
}
