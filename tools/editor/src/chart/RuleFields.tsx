// The inspector of a rule.
import { useState } from "react";
import type { Machine, Rule, RuleFields as Fields } from "../api/document";
import { IconButton } from "../app/Icon";
import { useEditor } from "../app/store";
import { shownBehavior } from "../panels/change";
import { Check, Choice, Row, TextField } from "../panels/fields";
import { ruleNode } from "../run/lit";
import { useRun } from "../run/store";
import { moveRule, removeRule, setRule } from "./edits";
import { ruleBreakpoint, useBreaks, useRuleProblems } from "./marks";

type Setter = (fields: Partial<Fields>) => Promise<boolean>;

const triggers = { on: "on an event", key: "on a key", action: "on an action" };
const triggerFields = ["on", "key", "action"] as const;

interface StatesProps {
  caption: string;
  none: string;
  chosen: string[];
  all: string[];
  onChange(chosen: string[]): unknown;
}

function States({ caption, none, chosen, all, onChange }: StatesProps) {
  return (
    <Row caption={caption}>
      <div className="chart-chips">
        {chosen.map((name, index) => (
          <span key={index} className="chart-chip">
            <span className="form-clip">{name}</span>
            <IconButton
              icon="close"
              label={`Take ${name} out of ${caption}`}
              onClick={() => onChange(chosen.toSpliced(index, 1))}
            />
          </span>
        ))}
        <Choice
          label={`Add to ${caption}`}
          none={chosen.length > 0 ? "or…" : none}
          value=""
          options={all.filter((name) => !chosen.includes(name))}
          onChange={(name) => onChange([...chosen, name])}
        />
      </div>
    </Row>
  );
}

function Seconds({
  caption,
  field,
  rule,
  set,
}: {
  caption: string;
  field: "after" | "for" | "buffer";
  rule: Rule;
  set: Setter;
}) {
  function commit(text: string) {
    if (text.trim() === "") return set({ [field]: undefined });
    if (Number.isFinite(Number(text))) return set({ [field]: Number(text) });
    return useEditor.getState().notify(`"${text}" is no number of seconds.`, true);
  }
  return (
    <Row caption={caption}>
      <TextField label={caption} placeholder="seconds" value={String(rule[field] ?? "")} onCommit={commit} />
    </Row>
  );
}

function Trigger({ rule, set }: { rule: Rule; set: Setter }) {
  // A kind that has been chosen is in the file only once it has a value.
  const [chosen, setChosen] = useState<(typeof triggerFields)[number]>();
  const written = triggerFields.find((field) => rule[field] !== undefined);
  const kind = written ?? chosen;
  function choose(text: string) {
    setChosen(triggerFields.find((field) => triggers[field] === text));
    if (written) void set({ on: undefined, key: undefined, action: undefined, buffer: undefined });
  }
  return (
    <>
      <Row caption="Tried">
        <Choice
          label="Tried"
          none="every tick"
          value={kind ? triggers[kind] : ""}
          options={Object.values(triggers)}
          onChange={choose}
        />
      </Row>
      {kind === "on" && (
        <Row caption="Event">
          <Choice
            label="Event"
            none="choose…"
            value={rule.on ?? ""}
            options={shownBehavior()?.events.map(({ name }) => name) ?? []}
            onChange={(on) => set({ on: on || undefined })}
          />
        </Row>
      )}
      {(kind === "key" || kind === "action") && (
        <Row caption={kind === "key" ? "Key" : "Action"}>
          <TextField
            label={kind === "key" ? "Key" : "Action"}
            value={rule[kind] ?? ""}
            onCommit={(text) => set({ [kind]: text || undefined })}
          />
        </Row>
      )}
      {(kind === "action" || rule.buffer !== undefined) && (
        <Seconds caption="Buffer" field="buffer" rule={rule} set={set} />
      )}
    </>
  );
}

export function RuleFields({ machine, index, rule }: { machine: Machine; index: number; rule: Rule }) {
  const problems = useRuleProblems(machine.name, index);
  const set: Setter = (fields) => setRule(machine.name, index, fields);
  const all = machine.states.map(({ name }) => name);
  const [graph, node] = [shownBehavior()?.graphs[0], ruleNode(machine.name, index)];
  const point = ruleBreakpoint(machine.name, index);
  const { path, show } = useEditor.getState();
  return (
    <>
      {problems.map(({ message, hint, warning }, at) => (
        <p key={at} role="alert" className={warning ? "form-problem warning" : "form-problem"}>
          {message} <em>{hint}</em>
        </p>
      ))}
      <States caption="From" none="any state" chosen={rule.from} all={all} onChange={(from) => set({ from })} />
      <States caption="Except" none="none" chosen={rule.except} all={all} onChange={(except) => set({ except })} />
      <Row caption="To">
        <Choice
          label="To"
          none="no move"
          value={rule.to ?? ""}
          options={all}
          onChange={(to) => set({ to: to || undefined })}
        />
        <Check
          label="Restart"
          checked={rule.restart ?? false}
          onChange={(restart) => set({ restart: restart || undefined })}
        />
      </Row>
      <Trigger rule={rule} set={set} />
      <Row caption="When">
        <TextField
          code
          label="When"
          placeholder="expression"
          value={rule.when ?? ""}
          onCommit={(when) => set({ when: when || undefined })}
        />
      </Row>
      <Seconds caption="After" field="after" rule={rule} set={set} />
      <Seconds caption="For" field="for" rule={rule} set={set} />
      <Row caption="Note">
        <TextField
          label="Comment on the rule"
          value={rule.comment ?? ""}
          onCommit={(comment) => set({ comment: comment || undefined })}
        />
      </Row>
      <Row caption="Priority">
        {index + 1} of {machine.rules.length}
        <IconButton
          icon="up"
          label="Try earlier"
          disabled={index === 0}
          onClick={() => moveRule(machine.name, index, index - 1)}
        />
        <IconButton
          icon="down"
          label="Try later"
          disabled={index === machine.rules.length - 1}
          onClick={() => moveRule(machine.name, index, index + 1)}
        />
      </Row>
      <Check
        label="Break when it wins"
        checked={useBreaks(point)}
        onChange={() => useRun.getState().toggleBreakpoint(point)}
      />
      <div className="form-wrap">
        {graph?.nodes.some(({ id }) => id === node) && (
          <button onClick={() => void show(path, graph.id, node)}>Show in graph</button>
        )}
        <button className="form-danger" onClick={() => void removeRule(machine.name, index)}>
          Remove rule
        </button>
      </div>
    </>
  );
}
