// The behavior's machines. Their states and rules are edited in the chart.
import type { Behavior, Machine } from "../api/document";
import { addMachine, setMachine } from "../chart/edits";
import { showInChart, useChart } from "../chart/selection";
import { childrenOf } from "../chart/states";
import { Check, Choice, Row } from "./fields";
import { Section, type Summary } from "./Section";

export const machineSummary = ({ name, states, global }: Machine): Summary => ({
  name,
  detail: `${global ? "global, " : ""}${states.length} ${states.length === 1 ? "state" : "states"}`,
  colour: "var(--type-state)",
});

export function MachineFields({ machine }: { machine: Machine }) {
  const disabled = machine.declaredIn !== undefined;
  return (
    <>
      <Row caption="Start">
        <Choice
          label="Start of the machine"
          none="no state"
          value={machine.start ?? ""}
          options={childrenOf(machine, null).map(({ name }) => name)}
          disabled={disabled}
          onChange={(start) => setMachine(machine.name, { start: start || null })}
        />
      </Row>
      <Row caption="">
        <Check
          label="Global"
          checked={machine.global}
          disabled={disabled}
          onChange={(global) => setMachine(machine.name, { global })}
        />
      </Row>
    </>
  );
}

export function Machines({ behavior }: { behavior: Behavior }) {
  return (
    <Section
      title="Machines"
      what="machine"
      items={behavior.machines.filter((machine) => !machine.declaredIn)}
      summarize={machineSummary}
      fields={(machine) => (
        <>
          <MachineFields machine={machine} />
          <button onClick={() => showInChart(machine.name)}>Edit states and rules</button>
        </>
      )}
      onAdd={addMachine}
      onOpen={(machine) => useChart.setState({ machine: machine.name, selection: null })}
    />
  );
}
