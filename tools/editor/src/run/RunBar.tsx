// The controls of the run, for the top bar.
import { useEffect, useState } from "react";
import { Icon, IconButton } from "../app/Icon";
import { useEditor } from "../app/store";
import { relativePath } from "../panels/paths";
import { usePlayable } from "./playable";
import { start, useSession } from "./session";
import { useRun } from "./store";
import "./run.css";

const words = { none: "Stopped", playing: "Playing", paused: "Paused", breakpoint: "At a breakpoint", error: "Error" };

function Clock() {
  const tick = useRun((run) => run.state.tick);
  const seconds = useRun((run) => run.state.seconds);
  return (
    <span className="run-clock" role="timer" aria-label="Time of the run">
      tick {tick} · {seconds.toFixed(2)} s
    </span>
  );
}

export function RunBar() {
  useSession();
  const status = useRun((run) => run.state.status);
  const attached = useEditor((editor) => editor.workspace?.attached ?? false);
  const path = useEditor((editor) => editor.path);
  const playable = usePlayable();
  const [chosen, setChosen] = useState(path);
  const isRunning = status !== "none";
  const target = (isRunning && chosen !== "") || playable.includes(chosen) ? chosen : path;
  const { send } = useRun.getState();

  function begin(paused: boolean) {
    setChosen(target);
    return start(target, paused);
  }
  const mustBegin = !isRunning || (status === "error" && !attached);
  const playOrPause = () => (mustBegin ? begin(false) : send({ op: status === "playing" ? "pause" : "play" }));
  const step = (op: "stepTick" | "stepNode") => (isRunning ? send({ op }) : begin(true));
  const stop = () => send({ op: "stop" });

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key === "F8") void (event.shiftKey ? stop() : playOrPause());
      else if (event.key === "F10") void step(event.shiftKey ? "stepTick" : "stepNode");
      else return;
      event.preventDefault();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  });

  const action = status === "playing" ? "Pause" : attached && !isRunning ? "Attach" : "Play";
  const cannotStep = status === "error" || path === "";
  return (
    <div className="run-bar" role="toolbar" aria-label="Run controls">
      {!attached && (
        <select
          aria-label="What to play"
          value={target}
          disabled={isRunning}
          onChange={(event) => setChosen(event.target.value)}
        >
          {[...new Set([...playable, target])].map((file) => (
            <option key={file} value={file}>
              {relativePath(path, file)}
            </option>
          ))}
        </select>
      )}
      <button
        className="primary run-play"
        aria-keyshortcuts="F8"
        title={`${action} (F8)`}
        disabled={path === ""}
        onClick={() => void playOrPause()}
      >
        <Icon name={status === "playing" ? "pause" : "play"} />
        {action}
      </button>
      <IconButton
        icon="tick"
        label="Step a tick"
        shortcut="Shift+F10"
        disabled={cannotStep}
        onClick={() => step("stepTick")}
      />
      <IconButton
        icon="step"
        label="Step a node"
        shortcut="F10"
        disabled={cannotStep}
        onClick={() => step("stepNode")}
      />
      <IconButton
        icon="stop"
        label={attached ? "Detach" : "Stop"}
        shortcut="Shift+F8"
        disabled={!isRunning}
        onClick={stop}
      />
      <span className="run-reading">
        <span className={`run-status ${status}`} role="status" aria-label="Status of the run">
          {attached && !isRunning ? "Detached" : words[status]}
        </span>
        {isRunning && <Clock />}
      </span>
    </div>
  );
}
