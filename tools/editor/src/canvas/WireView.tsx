// A wire, and the one that is being dragged.
import { Position, type ConnectionLineComponentProps, type EdgeProps } from "@xyflow/react";
import { memo } from "react";
import type { Point, Wire } from "../api/document";
import { classes } from "../app/classes";
import { typeColour } from "../panels/colours";
import { wireKey } from "../run/lit";
import { useRun } from "../run/store";
import { pinSize, type CanvasEdge, type CanvasNode } from "./elements";

const longWire = 260;

// A wire that goes back along its own row arches over the nodes' headers.
function arch(from: Point, to: Point): string {
  const y = Math.min(from.y, to.y) - 23;
  const [right, left] = [from.x + 26, to.x - 26];
  return `M${from.x},${from.y} C${right},${from.y} ${right},${y} ${from.x},${y} H${to.x} C${left},${y} ${left},${to.y} ${to.x},${to.y}`;
}

// A long one keeps its height, where the layout has left it a lane, and bends at the end.
function curve(from: Point, to: Point): string {
  const [across, down] = [to.x - from.x, Math.abs(to.y - from.y)];
  if (across < -60 && down < 70) return arch(from, to);
  const bend = across > longWire ? Math.min(90 + down / 4, longWire) : across;
  const reach = bend >= 0 ? Math.max(bend / 2, Math.min(down / 3, 48)) : Math.min(60 - bend / 3, 220);
  const x = to.x - bend;
  return `M${from.x},${from.y} H${x} C${x + reach},${from.y} ${to.x - reach},${to.y} ${to.x},${to.y}`;
}

// A long, level data wire sags, or it would seem to come from the pins of the nodes that it passes.
function dataCurve(from: Point, to: Point): string {
  const across = to.x - from.x;
  if (across <= longWire) return curve(from, to);
  const sag = Math.max(0, Math.min(across / 4, 130) - Math.abs(to.y - from.y));
  const reach = sag > 0 ? 70 : across / 2;
  return `M${from.x},${from.y} C${from.x + reach},${from.y + sag} ${to.x - reach},${to.y + sag} ${to.x},${to.y}`;
}

export const pathOf = ({ kind }: Wire, from: Point, to: Point) => (kind === "exec" ? curve : dataCurve)(from, to);

function WireView({ data, sourceX, sourceY, targetX, targetY }: EdgeProps<CanvasEdge>) {
  const key = data ? wireKey(data.graph, data.wire.from, data.wire.to.node) : "";
  const isLit = useRun((run) => run.lit.has(key));
  if (!data) return null;
  const { kind, type, order } = data.wire;
  const path = pathOf(data.wire, { x: sourceX - pinSize / 2, y: sourceY }, { x: targetX + pinSize / 2, y: targetY });
  return (
    <g className={classes("wire", `wire-${kind}`, isLit && "is-lit")} color={typeColour(kind === "exec" ? kind : type)}>
      {kind !== "mention" && <path className="wire-halo" d={path} />}
      <path className="wire-line" d={path} />
      {order !== undefined && (
        <text x={targetX - 4} y={targetY - 6}>
          {order}
        </text>
      )}
    </g>
  );
}

export const edgeTypes = { wire: memo(WireView) };

export function LooseWire(line: ConnectionLineComponentProps<CanvasNode>) {
  const { inputs, outputs } = line.fromNode.data.node;
  const isOutput = line.fromPosition === Position.Right;
  const type = (isOutput ? outputs : inputs).find((port) => port.id === line.fromHandle.id)?.type ?? "";
  const [held, free] = [
    { x: line.fromX, y: line.fromY },
    { x: line.toX, y: line.toY },
  ];
  return (
    <g className="wire wire-exec" color={typeColour(type)}>
      <path className="wire-line" d={isOutput ? curve(held, free) : curve(free, held)} />
    </g>
  );
}
