// What the user gives the run: keys, events, and the ends of calls that wait for a host.
import { useState } from "react";
import type { RunState } from "../api/run";
import { Choice, Heading } from "../panels/fields";
import { asJson } from "../panels/values";
import { Breakpoints } from "./Breakpoints";
import { Keys } from "./Keys";
import { useRun } from "./store";

function EventForm({ event, to }: { event: RunState["events"][number]; to: string | null }) {
  const [typed, setTyped] = useState<string[]>([]);
  function send() {
    const given = event.parameters.flatMap(({ name, type }, index) =>
      typed[index] ? [[name, asJson(type, typed[index])] as const] : [],
    );
    void useRun.getState().send({ op: "send", event: event.name, to, with: Object.fromEntries(given) });
  }
  return (
    <div
      className="form-line"
      onKeyDown={({ key, target }) => key === "Enter" && target instanceof HTMLInputElement && send()}
    >
      <button className="form-clip" aria-label={`Send ${event.name}`} onClick={send}>
        {event.name}
      </button>
      {event.parameters.map(({ name, type }, index) => (
        <input
          key={name}
          className="form-code"
          aria-label={`${name} of ${event.name}`}
          placeholder={name}
          title={`${name}: ${type}`}
          value={typed[index] ?? ""}
          onChange={({ target }) =>
            setTyped(event.parameters.map((_, at) => (at === index ? target.value : (typed[at] ?? ""))))
          }
        />
      ))}
    </div>
  );
}

function Events() {
  const events = useRun((run) => run.state.events);
  const instances = useRun((run) => run.state.instances);
  const [to, setTo] = useState("");
  if (events.length === 0) return null;
  return (
    <>
      <Heading title="Send">
        <Choice
          label="Receiver of events"
          none="to everyone"
          value={to}
          options={instances.map(({ name }) => name)}
          onChange={setTo}
        />
      </Heading>
      <div className="run-events">
        {events.map((event) => (
          <EventForm key={event.name} event={event} to={to || null} />
        ))}
      </div>
    </>
  );
}

function Pending() {
  const pending = useRun((run) => run.state.pending);
  if (pending.length === 0) return null;
  return (
    <>
      <Heading title="Pending calls" />
      {pending.map(({ token, instance, node }) => (
        <div key={token} className="form-line run-pending">
          <span className="form-clip">
            {instance}: {node}
          </span>
          <button
            aria-label={`Finish ${node} of ${instance}`}
            onClick={() => void useRun.getState().send({ op: "finish", token })}
          >
            Finish
          </button>
        </div>
      ))}
    </>
  );
}

export function Input() {
  return (
    <section className="run-column" aria-label="Input">
      <div className="run-scroll">
        <Heading title="Keys" />
        <Keys />
        <Events />
        <Pending />
        <Breakpoints />
      </div>
    </section>
  );
}
