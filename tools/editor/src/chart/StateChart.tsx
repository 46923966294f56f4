// The tab of the state chart: one machine at a time, with its inspector.
import { ReactFlowProvider } from "@xyflow/react";
import { useState } from "react";
import { useEditor } from "../app/store";
import { Prompt } from "../panels/fields";
import { AddState } from "./AddState";
import { Diagram } from "./Diagram";
import { addMachine } from "./edits";
import { Inspector } from "./Inspector";
import { isTooLarge } from "./layout";
import { useChart } from "./selection";
import "@xyflow/react/dist/base.css";
import "./chart.css";

function NoMachine() {
  const [asking, setAsking] = useState(false);
  return (
    <div className="chart-empty">
      <p className="form-note">This behavior has no state machine.</p>
      {asking ? (
        <Prompt label="Name of the new machine" onSubmit={addMachine} onClose={() => setAsking(false)} />
      ) : (
        <button onClick={() => setAsking(true)}>Create a machine</button>
      )}
    </div>
  );
}

export function StateChart() {
  const path = useEditor((editor) => editor.path);
  const machines = useEditor((editor) => editor.behavior?.machines) ?? [];
  const wanted = useChart((chart) => chart.machine);
  const machine =
    machines.find(({ name }) => name === wanted) ?? machines.find(({ declaredIn }) => !declaredIn) ?? machines[0];
  if (!machine) return <NoMachine />;
  return (
    <section className="chart" aria-label="State chart">
      <div className="chart-tools">
        <div className="chart-machines" role="group" aria-label="Machine to show">
          {machines.map(({ name }) => (
            <button
              key={name}
              className="quiet"
              aria-pressed={name === machine.name}
              onClick={() => useChart.setState({ machine: name, selection: null })}
            >
              {name}
            </button>
          ))}
        </div>
        {!machine.declaredIn && <AddState machine={machine.name} parent={null} />}
      </div>
      {isTooLarge(machine) ? (
        <p className="chart-empty form-note">
          This machine is too large to draw. Its states are edited in the Text tab.
        </p>
      ) : (
        <ReactFlowProvider key={`${path} ${machine.name}`}>
          <Diagram machine={machine} />
        </ReactFlowProvider>
      )}
      <Inspector machine={machine} />
    </section>
  );
}
