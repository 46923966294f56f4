// From far out, all wires of a colour are one path. A thousand elements of their own would slow every frame.
import { ViewportPortal } from "@xyflow/react";
import { useShallow } from "zustand/react/shallow";
import { memo } from "react";
import { typeColour } from "../panels/colours";
import { useCanvas } from "./store";
import { pathOf } from "./WireView";

// The wires of selected nodes are left out: they may be dragged, and so stay edges.
export const FarWires = memo(function FarWires() {
  const edges = useCanvas((canvas) => canvas.edges);
  const resting = useCanvas(useShallow(({ nodes }) => nodes.flatMap((node) => (node.selected ? [] : [node.data]))));
  const byId = new Map(resting.map((data) => [data.node.id, data]));
  const paths = new Map<string, string>();
  for (const { data, source, target } of edges) {
    const [from, to] = [byId.get(source), byId.get(target)];
    if (!data || !from || !to || data.wire.kind === "mention") continue;
    const { wire } = data;
    const start = { x: from.home.x + from.shape.width, y: from.home.y + (from.shape.outputs.get(wire.from.port) ?? 0) };
    const end = { x: to.home.x, y: to.home.y + (to.shape.inputs.get(wire.to.port) ?? 0) };
    const colour = typeColour(wire.kind === "exec" ? "exec" : wire.type);
    paths.set(colour, (paths.get(colour) ?? "") + pathOf(wire, start, end));
  }
  return (
    <ViewportPortal>
      <svg className="far-wires">
        {[...paths].map(([colour, path]) => (
          <path key={colour} stroke={colour} d={path} />
        ))}
      </svg>
    </ViewportPortal>
  );
});
