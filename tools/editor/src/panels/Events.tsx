// The behavior's events and their parameters.
import { useState } from "react";
import type { Behavior, EventDeclaration } from "../api/document";
import { IconButton } from "../app/Icon";
import { change, requireNew } from "./change";
import { Choice, Prompt, TextField } from "./fields";
import { Section, type Summary } from "./Section";

type Parameters = EventDeclaration["parameters"];

export const eventSummary = ({ name, parameters }: EventDeclaration): Summary => ({
  name,
  detail: parameters.map((parameter) => parameter.name).join(", "),
  colour: "var(--kind-event)",
});

const add = (name: string) =>
  change((behavior) => {
    requireNew(name, "event", behavior.events);
    return [{ op: "setEvent", behavior: behavior.name, event: { name, parameters: [] } }];
  });

function Fields({ event, types }: { event: EventDeclaration; types: string[] }) {
  const [adding, setAdding] = useState(false);
  const set = (changed: (parameters: Parameters) => Parameters) =>
    change((behavior) => {
      const present = behavior.events.find(({ name }) => name === event.name);
      if (!present) return [];
      const parameters = changed(present.parameters);
      return [{ op: "setEvent", behavior: behavior.name, event: { name: event.name, parameters } }];
    });
  const setAt = (index: number, fields: Partial<Parameters[number]>) =>
    set((all) => all.map((parameter, at) => (at === index ? { ...parameter, ...fields } : parameter)));
  return (
    <>
      {event.parameters.map(({ name, type }, index) => (
        <div key={index} className="form-line">
          <TextField
            label={`Name of the parameter ${name}`}
            value={name}
            onCommit={(to) => setAt(index, { name: to })}
          />
          <Choice
            label={`Type of the parameter ${name}`}
            value={type}
            options={types}
            onChange={(to) => setAt(index, { type: to })}
          />
          <IconButton
            icon="close"
            label={`Remove parameter ${name}`}
            onClick={() => set((all) => all.toSpliced(index, 1))}
          />
        </div>
      ))}
      {adding ? (
        <Prompt
          label="Name of the new parameter"
          onSubmit={(name) => set((all) => [...all, { name, type: "int" }])}
          onClose={() => setAdding(false)}
        />
      ) : (
        <button onClick={() => setAdding(true)}>Add parameter</button>
      )}
    </>
  );
}

export function Events({ behavior }: { behavior: Behavior }) {
  return (
    <Section
      title="Events"
      what="event"
      items={behavior.events.filter((event) => !event.declaredIn)}
      summarize={eventSummary}
      fields={(event) => <Fields event={event} types={behavior.types} />}
      onAdd={add}
    />
  );
}
