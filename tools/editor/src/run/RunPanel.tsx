// The run below the canvas: what is watched, the input, the timeline and the log.
import { useEditor } from "../app/store";
import { Breakpoints } from "./Breakpoints";
import { Input } from "./Input";
import { Log } from "./Log";
import { Notices } from "./Notices";
import { useRun } from "./store";
import { Timeline } from "./Timeline";
import { Watch } from "./Watch";
import "./run.css";

export function RunPanel() {
  const isRunning = useRun((run) => run.state.status !== "none");
  const attached = useEditor((editor) => editor.workspace?.attached);
  return (
    <div className="run-panel">
      <Notices />
      {isRunning ? (
        <div className="run-columns">
          <Watch />
          <Input />
          <div className="run-column">
            <Timeline />
            <Log />
          </div>
        </div>
      ) : (
        <div className="run-idle">
          <p className="form-note">
            Press {attached ? "Attach" : "Play"} (F8) to watch variables and states, send keys and events, and scrub
            through the moves.
          </p>
          <Breakpoints />
        </div>
      )}
    </div>
  );
}
