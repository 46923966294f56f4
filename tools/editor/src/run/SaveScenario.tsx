// Saves what has been played as a scenario, by default beside the file that is shown.
import { useState } from "react";
import { useEditor } from "../app/store";
import { Prompt } from "../panels/fields";
import { resolvedPath, stemOf } from "../panels/paths";
import { useRun } from "./store";

async function save(path: string) {
  const saved = await useRun.getState().send({ op: "saveScenario", path });
  if (!saved) return false;
  useEditor.getState().notify(`Saved ${path}`);
  void useEditor.getState().refresh();
  return true;
}

export function SaveScenario() {
  const path = useEditor((editor) => editor.path);
  const [asking, setAsking] = useState(false);
  if (!asking)
    return (
      <button className="quiet" onClick={() => setAsking(true)}>
        Save as scenario
      </button>
    );
  const initial = resolvedPath(path, `${stemOf(path)}-played.scenario.json`);
  return <Prompt label="Path of the scenario" initial={initial} onSubmit={save} onClose={() => setAsking(false)} />;
}
