// The breakpoints of all files, to be taken away.
import type { Breakpoint } from "../api/run";
import { IconButton } from "../app/Icon";
import { Heading } from "../panels/fields";
import { breakpointKey, useRun } from "./store";

const describe = (point: Breakpoint) =>
  "node" in point ? `${point.graph}: ${point.node}` : `${point.machine} enters ${point.state}`;

export function Breakpoints() {
  const breakpoints = useRun((run) => run.breakpoints);
  if (breakpoints.length === 0) return null;
  return (
    <div>
      <Heading title="Breakpoints" />
      <ul className="form-list" aria-label="Breakpoints">
        {breakpoints.map((point) => (
          <li key={breakpointKey(point)} className="form-line run-pending">
            <span className="decl-dot" style={{ background: "var(--error)" }} />
            <span className="form-clip">{describe(point)}</span>
            <IconButton
              icon="close"
              label={`Remove the breakpoint ${describe(point)}`}
              onClick={() => useRun.getState().toggleBreakpoint(point)}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
