// The files that the behavior uses, and what it sees of their declarations.
import { useId, useState } from "react";
import type { Behavior } from "../api/document";
import { IconButton } from "../app/Icon";
import { useEditor } from "../app/store";
import { change } from "./change";
import { eventSummary } from "./Events";
import { Heading, Prompt } from "./fields";
import { machineSummary } from "./Machines";
import { relativePath, resolvedPath } from "./paths";
import { SummaryLine } from "./Section";
import { variableSummary } from "./Variables";

const setUses = (changed: (uses: string[]) => string[]) =>
  change((behavior) => [{ op: "setUses", behavior: behavior.name, uses: [...new Set(changed(behavior.uses))] }]);

export function Uses({ behavior }: { behavior: Behavior }) {
  const path = useEditor((editor) => editor.path);
  const workspace = useEditor((editor) => editor.workspace);
  const [adding, setAdding] = useState(false);
  const list = useId();
  const offered = (workspace?.files ?? [])
    .filter((file) => file.kind === "behavior" && file.path !== path)
    .map((file) => relativePath(path, file.path))
    .filter((file) => !behavior.uses.includes(file));
  return (
    <section aria-label="Uses">
      <Heading title="Uses">
        <IconButton icon="plus" label="Use a file" onClick={() => setAdding(true)} />
      </Heading>
      <ul className="form-list">
        {behavior.uses.map((used, index) => (
          <li key={index} className="decl-item decl-line">
            <button
              className="decl-summary"
              aria-label={`Open ${used}`}
              onClick={() => void useEditor.getState().show(resolvedPath(path, used))}
            >
              <SummaryLine name={used} detail="" colour="var(--type-other)" />
            </button>
            <IconButton
              icon="close"
              label={`Stop using ${used}`}
              onClick={() => setUses((uses) => uses.filter((other) => other !== used))}
            />
          </li>
        ))}
      </ul>
      {adding && (
        <>
          <Prompt
            label="Path of the file to use"
            list={list}
            onSubmit={(used) => setUses((uses) => [...uses, used])}
            onClose={() => setAdding(false)}
          />
          <datalist id={list}>
            {offered.map((file) => (
              <option key={file} value={file} />
            ))}
          </datalist>
        </>
      )}
    </section>
  );
}

export function SeenThroughUses({ behavior }: { behavior: Behavior }) {
  const seen = [
    ...behavior.variables.map((item) => ({ ...variableSummary(item), what: "Variable", from: item.declaredIn })),
    ...behavior.events.map((item) => ({ ...eventSummary(item), what: "Event", from: item.declaredIn })),
    ...behavior.machines.map((item) => ({ ...machineSummary(item), what: "Machine", from: item.declaredIn })),
  ].filter(({ from }) => from !== undefined);
  if (seen.length === 0) return null;
  return (
    <section aria-label="Seen through uses">
      <Heading title="Seen through uses" />
      <ul className="form-list">
        {seen.map(({ what, from, ...summary }, index) => (
          <li key={index} className="decl-summary decl-foreign" title={`${what} declared in ${from ?? ""}`}>
            <SummaryLine {...summary} />
          </li>
        ))}
      </ul>
    </section>
  );
}
