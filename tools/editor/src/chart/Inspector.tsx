// The fields of what is selected in the chart or, if nothing is, of the machine.
import type { Machine } from "../api/document";
import { IconButton } from "../app/Icon";
import { Choice, Heading, Row, TextField } from "../panels/fields";
import { MachineFields } from "../panels/Machines";
import { addRule, renameMachine } from "./edits";
import { captionOf } from "./layout";
import { RuleFields } from "./RuleFields";
import { select, selectedRule, selectedState, useChart } from "./selection";
import { StateFields } from "./StateFields";
import { sourcesOf, stateNamed } from "./states";

function Overview({ machine }: { machine: Machine }) {
  return (
    <>
      <Row caption="Name">
        <TextField
          label="Name of the machine"
          value={machine.name}
          disabled={machine.declaredIn !== undefined}
          onCommit={(to) => renameMachine(machine.name, to)}
        />
      </Row>
      <MachineFields machine={machine} />
      <Heading title="Rules, by priority" />
      <ol className="form-list" aria-label="Rules">
        {machine.rules.map((rule, index) => (
          <li key={index}>
            <button className="quiet chart-listed" onClick={() => select({ rule: index })}>
              <span className="chart-priority">{index + 1}</span>
              <span className="form-clip">
                {sourcesOf(rule)} → {rule.to ?? "no move"}
              </span>
              <small className="form-clip">{captionOf(rule)}</small>
            </button>
          </li>
        ))}
      </ol>
      {machine.states.length > 0 && (
        <>
          <Choice
            label="Add a rule from any state to"
            none="Add a rule from any state to…"
            value=""
            options={machine.states.map(({ name }) => name)}
            onChange={(to) => addRule(machine.name, [], to)}
          />
          <p className="form-note">
            Drag from the dot on a state's right side to draw a rule. Drag a state onto another to nest it.
          </p>
        </>
      )}
    </>
  );
}

export function Inspector({ machine }: { machine: Machine }) {
  const state = stateNamed(machine, useChart(selectedState));
  const index = useChart(selectedRule) ?? -1;
  const rule = machine.rules[index];
  return (
    <aside className="chart-inspector form-fields" aria-label="Inspector">
      <Heading title={state ? "State" : rule ? `Rule ${index + 1}` : "Machine"}>
        {(state ?? rule) && <IconButton icon="back" label="Back to the machine" onClick={() => select(null)} />}
      </Heading>
      {machine.declaredIn !== undefined && !rule && (
        <p className="form-note">Declared in {machine.declaredIn}. Only its rules can be changed here.</p>
      )}
      {state && <StateFields key={state.name} machine={machine} state={state} />}
      {rule && <RuleFields key={index} machine={machine} index={index} rule={rule} />}
      {!state && !rule && <Overview machine={machine} />}
    </aside>
  );
}
