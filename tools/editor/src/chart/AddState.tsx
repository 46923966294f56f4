// A button that asks for the name of a new state.
import { useState } from "react";
import { Prompt } from "../panels/fields";
import { addState } from "./edits";

export function AddState({ machine, parent }: { machine: string; parent: string | null }) {
  const [asking, setAsking] = useState(false);
  if (!asking) return <button onClick={() => setAsking(true)}>{parent === null ? "Add state" : "Add child"}</button>;
  return (
    <Prompt
      label="Name of the new state"
      onSubmit={(name) => addState(machine, name, parent)}
      onClose={() => setAsking(false)}
    />
  );
}
