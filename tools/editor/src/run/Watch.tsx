// The variables and states of the watched instance and of the world, to read and to set.
import type { Watched } from "../api/run";
import { useEditor } from "../app/store";
import { typeColour } from "../panels/colours";
import { Choice, Heading, TextField } from "../panels/fields";
import { asJson, briefly } from "../panels/values";
import { useRun } from "./store";

function Values({ values, instance, behavior }: { values: Watched; instance: string | null; behavior?: string }) {
  const { send } = useRun.getState();
  const shown = useEditor((editor) => editor.behavior);
  // Only the view knows a machine's states, so those of another file can be read but not set.
  const statesOf = (machine: string) =>
    shown?.machines
      .find(({ name, global }) => name === machine && (instance === null ? global : shown.name === behavior))
      ?.states.map(({ name }) => name);
  return (
    <>
      {values.machines.map(({ name, active }) => (
        <div key={`machine ${name}`} className="run-value">
          <span className="decl-dot" style={{ background: "var(--type-state)" }} />
          <span className="form-clip">{name}</span>
          <select
            aria-label={`State of ${name}`}
            title={active.join(", ")}
            value=""
            disabled={!statesOf(name)}
            onChange={(event) => void send({ op: "setState", instance, machine: name, state: event.target.value })}
          >
            <option value="" hidden>
              {active.join(", ") || "no state"}
            </option>
            {statesOf(name)?.map((state) => (
              <option key={state}>{state}</option>
            ))}
          </select>
        </div>
      ))}
      {values.variables.map(({ name, type, value }) => (
        <div key={name} className="run-value" title={`${name}: ${type}`}>
          <span className="decl-dot" style={{ background: typeColour(type) }} />
          <span className="form-clip">{name}</span>
          <TextField
            code
            label={`Value of ${name}`}
            value={value}
            brief={briefly(value)}
            onCommit={(text) => send({ op: "set", instance, variable: name, value: asJson(type, text) })}
          />
        </div>
      ))}
    </>
  );
}

export function Watch() {
  const watched = useRun((run) => run.state.watched);
  const globals = useRun((run) => run.state.globals);
  const instances = useRun((run) => run.state.instances);
  const unlisted = useRun((run) => run.state.instanceCount) - instances.length;
  const watch = useRun((run) => run.watch);
  return (
    <section className="run-column" aria-label="Watch">
      <Heading title="Watch">
        <Choice
          label="Instance"
          none="any instance"
          value={watch ?? ""}
          options={instances.map(({ name }) => name)}
          onChange={(name) => useRun.getState().setWatch(name || null)}
        />
      </Heading>
      <div className="run-scroll">
        {watched && <Values key={watched.name} values={watched} instance={watched.name} behavior={watched.behavior} />}
        {!watched && watch !== null && <p className="form-note">{watch} is not in the world.</p>}
        {globals.machines.length + globals.variables.length > 0 && <Heading title="Globals" />}
        <Values values={globals} instance={null} />
        {unlisted > 0 && <p className="form-note">{unlisted} more instances are not listed.</p>}
      </div>
    </section>
  );
}
