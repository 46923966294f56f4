// One node: its header, its ports with their values, its comment and its problems.
import { Handle, Position, type NodeProps } from "@xyflow/react";
import { memo, type MouseEvent } from "react";
import type { Port, Problem } from "../api/document";
import { Icon } from "../app/Icon";
import { classes } from "../app/classes";
import { typeColour } from "../panels/colours";
import { nodeKey } from "../run/lit";
import { useRun } from "../run/store";
import { cutWires, setInput } from "./actions";
import { type CanvasNode, type NodeData } from "./elements";
import { isCheckBox, shortId, type Row } from "./shape";
import { openOverlay, useCanvas } from "./store";
import "./node.css";

function cornerOf(event: MouseEvent) {
  const { x, y } = event.currentTarget.getBoundingClientRect();
  return { x, y };
}

function severityOf(problems: Problem[]) {
  if (problems.length === 0) return undefined;
  return problems.some((problem) => !problem.warning) ? "has-error" : "has-warning";
}

const describe = (port: Port) => `${port.label || port.id}: ${port.isState ? "a state" : port.type || "any type"}`;

function Pin({ data, port, side }: { data: NodeData; port?: Port; side: "from" | "to" }) {
  if (!port?.wirable) return null;
  const isWired = (side === "to" ? data.wiredInputs : data.wiredOutputs).has(port.id);
  return (
    <Handle
      id={port.id}
      type={side === "to" ? "target" : "source"}
      position={side === "to" ? Position.Left : Position.Right}
      className={classes("pin", port.type === "exec" ? "pin-exec" : "pin-data", isWired && "is-wired")}
      style={{ color: port.isState ? "var(--type-state)" : typeColour(port.type) }}
      title={describe(port)}
      onClick={(event) => {
        if (event.altKey) cutWires((wire) => wire[side].node === data.node.id && wire[side].port === port.id);
      }}
    />
  );
}

function Value({ node, port, lines }: { node: string; port: Port; lines: string[] }) {
  const form = port.written?.form ?? "unset";
  const isOn = (port.written?.text ?? port.placeholder) === "true";
  return (
    <>
      {isCheckBox(port) && (
        <input
          type="checkbox"
          className="nodrag"
          aria-label={port.label}
          checked={isOn}
          onChange={() => void setInput(node, port.id, { form: "literal", text: String(!isOn) })}
        />
      )}
      <button
        className={classes("value nodrag", `value-${isCheckBox(port) ? "spare" : form}`, port.choices && "has-choices")}
        aria-label={`Edit ${port.label}`}
        title={port.written?.text}
        onClick={(event) => openOverlay({ kind: "input", node, port, at: cornerOf(event) })}
      >
        {lines.join("\n")}
      </button>
    </>
  );
}

function Label({ data, port, side }: { data: NodeData; port: Port; side: "is-input" | "is-output" }) {
  const machine = port.isState ? data.node.inputs.find(({ id }) => id === "in.machine")?.written?.text : undefined;
  const isActive = useRun(
    ({ activeStates }) =>
      !!machine && Object.hasOwn(activeStates, machine) && activeStates[machine]?.includes(port.label),
  );
  const severity = severityOf(data.problems.filter((problem) => problem.port === port.id));
  return (
    <span
      className={classes("port-label", side, port.isState && "is-state", isActive && "is-active", severity)}
      title={describe(port)}
    >
      {port.label}
    </span>
  );
}

function PortRow({ data, row: { input, output, value, height } }: { data: NodeData; row: Row }) {
  return (
    <div className="node-row" style={{ height }}>
      <Pin data={data} port={input} side="to" />
      {input && <Label data={data} port={input} side="is-input" />}
      {input && value && <Value node={data.node.id} port={input} lines={value} />}
      {output && <Label data={data} port={output} side="is-output" />}
      <Pin data={data} port={output} side="from" />
    </div>
  );
}

function Details({ data }: { data: NodeData }) {
  const { node, shape, problems } = data;
  return (
    <>
      <div
        className="node-header"
        title={node.help}
        onDoubleClick={(event) => {
          if (node.kind !== "rule") openOverlay({ kind: "rename", node: node.id, at: cornerOf(event) });
        }}
      >
        <Pin data={data} port={shape.entry} side="to" />
        <Icon name={node.waits ? "waits" : node.kind} />
        <span className="node-type">{node.type}</span>
        <span className="node-id">{shortId(node)}</span>
        <Pin data={data} port={shape.exit} side="from" />
      </div>
      <div className="node-body">
        {shape.rows.map((row) => (
          <PortRow key={`${row.input?.id} ${row.output?.id}`} data={data} row={row} />
        ))}
        {node.canAddOutputs && (
          <button
            className="node-add quiet nodrag"
            onClick={(event) => openOverlay({ kind: "output", node: node.id, at: cornerOf(event) })}
          >
            Add output +
          </button>
        )}
      </div>
      {node.comment && (
        <div
          className="node-comment"
          title={node.comment}
          onDoubleClick={(event) => {
            if (node.kind !== "rule") openOverlay({ kind: "comment", node: node.id, at: cornerOf(event) });
          }}
        >
          {shape.comment.join("\n")}
        </div>
      )}
      {problems.length > 0 && (
        <div className="node-problems">
          {problems.map((p) => (p.hint ? `${p.message}; ${p.hint}` : p.message)).join("\n")}
        </div>
      )}
    </>
  );
}

function NodeView({ id, data }: NodeProps<CanvasNode>) {
  const { graph, node } = data;
  const key = nodeKey(graph, id);
  const isFar = useCanvas((canvas) => canvas.isFar);
  const marks = useRun(({ lit, breakpoints, state: { at } }) =>
    classes(
      lit.has(key) && "is-lit",
      at?.node === id && at.graph === graph && "is-stopped",
      breakpoints.some((point) => "node" in point && point.node === id && point.graph === graph) && "has-breakpoint",
    ),
  );
  return (
    <div className={classes("node", `kind-${node.kind}`, isFar && "is-far", severityOf(data.problems), marks)}>
      {isFar ? node.type.slice(0, 24) : <Details data={data} />}
    </div>
  );
}

// React Flow also passes the position, which a node does not draw.
export const nodeTypes = { node: memo(NodeView, (before, after) => before.data === after.data) };
