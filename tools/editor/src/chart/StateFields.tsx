// The inspector of a state.
import type { Machine, State } from "../api/document";
import { Check, Choice, Row, TextField } from "../panels/fields";
import { useRun } from "../run/store";
import { AddState } from "./AddState";
import { addRule, makeStart, removeState, renameState, setState } from "./edits";
import { stateBreakpoint, useBreaks } from "./marks";
import { childrenOf, isRegion, isStart, possibleParents } from "./states";

const histories: State["history"][] = ["none", "shallow", "deep"];

export function StateFields({ machine, state }: { machine: Machine; state: State }) {
  const point = stateBreakpoint(machine, state.name);
  const breaks = useBreaks(point);
  const disabled = machine.declaredIn !== undefined;
  const set = (fields: Partial<State>) => setState(machine.name, state.name, fields);
  const isParent = childrenOf(machine, state.name).length > 0;
  const starts = isStart(machine, state);
  return (
    <>
      <Row caption="Name">
        <TextField
          label="Name of the state"
          value={state.name}
          disabled={disabled}
          onCommit={(to) => renameState(machine.name, state.name, to)}
        />
      </Row>
      <Row caption="Inside">
        <Choice
          label="Parent of the state"
          none="the machine"
          value={state.parent ?? ""}
          options={possibleParents(machine, state)}
          disabled={disabled}
          onChange={(parent) => set({ parent: parent || null })}
        />
      </Row>
      {isParent && (
        <Row caption="History">
          <Choice
            label="History"
            value={state.history}
            options={state.hasRegions ? ["none", "deep"] : histories}
            disabled={disabled}
            onChange={(to) => set({ history: histories.find((history) => history === to) })}
          />
        </Row>
      )}
      {!isRegion(machine, state) && (
        <Check
          label={`Start of ${state.parent ?? machine.name}`}
          checked={starts}
          disabled={disabled || starts}
          onChange={() => makeStart(machine.name, state)}
        />
      )}
      {isParent && (
        <Check
          label="Its children are regions"
          checked={state.hasRegions}
          disabled={disabled}
          onChange={(hasRegions) => set({ hasRegions })}
        />
      )}
      <Check label="Break on entering" checked={breaks} onChange={() => useRun.getState().toggleBreakpoint(point)} />
      <Choice
        label="Add a rule to"
        none="Add a rule to…"
        value=""
        options={machine.states.map(({ name }) => name)}
        onChange={(to) => addRule(machine.name, [state.name], to)}
      />
      {!disabled && (
        <div className="form-wrap">
          <AddState machine={machine.name} parent={state.name} />
          <button className="form-danger" onClick={() => void removeState(machine.name, state.name)}>
            Remove state
          </button>
        </div>
      )}
    </>
  );
}
