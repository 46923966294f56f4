// Turns a graph into React Flow's nodes and edges. What has not changed stays the same object, and is not drawn again.
import { Position, type Edge, type Node } from "@xyflow/react";
import type { Graph, GraphId, GraphNode, Point, Problem, Wire } from "../api/document";
import { flowGap, layOut, type Box } from "./layout";
import { shapeOf, type Shape } from "./shape";

export type NodeData = {
  graph: GraphId;
  node: GraphNode;
  shape: Shape;
  problems: Problem[];
  wiredInputs: ReadonlySet<string>;
  wiredOutputs: ReadonlySet<string>;
  home: Point; // Where the file or the layout has it. A drag moves the node first, and this later.
  signature: string;
};

export type CanvasNode = Node<NodeData, "node">;
export type CanvasEdge = Edge<{ graph: GraphId; wire: Wire }, "wire">;

export const pinSize = 18;
const problemHeight = 18; // They hang below the node.

export const boxOf = ({ node, shape, problems }: Omit<NodeData, "home">): Box => ({
  id: node.id,
  isPure: node.kind === "pure",
  shape: { ...shape, height: shape.height + problems.length * problemHeight },
});

// A node that is being dragged counts where it was.
export function boundsOf(nodes: CanvasNode[]) {
  let [x, y, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { data } of nodes) {
    const { home, shape } = data;
    [x, y] = [Math.min(x, home.x), Math.min(y, home.y)];
    [right, bottom] = [Math.max(right, home.x + shape.width), Math.max(bottom, home.y + shape.height)];
  }
  return { x, y, width: right - x, height: bottom - y };
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string | undefined) {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) {
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  }
  return groups;
}

function handlesOf(shape: Shape): CanvasNode["handles"] {
  const side = (pins: Map<string, number>, type: "source" | "target", position: Position, x: number) =>
    [...pins].map(([id, y]) => ({
      id,
      type,
      position,
      x: x - pinSize / 2,
      y: y - pinSize / 2,
      width: pinSize,
      height: pinSize,
    }));
  return [
    ...side(shape.inputs, "target", Position.Left, 0),
    ...side(shape.outputs, "source", Position.Right, shape.width),
  ];
}

// Lays out the nodes that have no place yet, below those that have.
function placeNew(all: Omit<NodeData, "home">[], wires: Wire[], laidOut: Map<string, Point>) {
  const boxes: Box[] = [];
  let corner: Point | undefined;
  for (const data of all) {
    const at = data.node.position ?? laidOut.get(data.node.id);
    if (at) {
      const y = at.y + data.shape.height + flowGap;
      corner = { x: Math.min(at.x, corner?.x ?? at.x), y: Math.max(y, corner?.y ?? y) };
    } else boxes.push(boxOf(data));
  }
  for (const [id, { x, y }] of layOut(boxes, wires))
    laidOut.set(id, { x: x + (corner?.x ?? 0), y: y + (corner?.y ?? 0) });
}

// `laidOut` keeps the places of nodes that the file gives none, from one call to the next.
export function nodesOf(graph: Graph, allProblems: Problem[], before: CanvasNode[], laidOut: Map<string, Point>) {
  const old = new Map(before.map((node) => [node.id, node]));
  const wires = graph.wires.filter((wire) => wire.kind !== "mention");
  const into = groupBy(wires, (wire) => wire.to.node);
  const outOf = groupBy(wires, (wire) => wire.from.node);
  const problemsOf = groupBy(allProblems, (problem) => (problem.graph === graph.id ? problem.node : undefined));

  const all = graph.nodes.map((node) => {
    const inputs = into.get(node.id)?.map((wire) => wire.to.port) ?? [];
    const outputs = outOf.get(node.id)?.map((wire) => wire.from.port) ?? [];
    const problems = problemsOf.get(node.id) ?? [];
    const signature = JSON.stringify([node, inputs, outputs, problems]);
    const known = old.get(node.id)?.data;
    if (known?.signature === signature) return known;
    const [wiredInputs, wiredOutputs] = [new Set(inputs), new Set(outputs)];
    return { graph: graph.id, node, shape: shapeOf(node, wiredInputs), problems, wiredInputs, wiredOutputs, signature };
  });
  placeNew(all, graph.wires, laidOut);

  return all.map((data): CanvasNode => {
    const { id, position } = data.node;
    const known = old.get(id);
    if (known?.data === data) return known;
    const home = position ?? laidOut.get(id) ?? { x: 0, y: 0 };
    const stays = known && (known.dragging || (known.data.home.x === home.x && known.data.home.y === home.y));
    const size = { width: data.shape.width, height: data.shape.height };
    return {
      ...known,
      ...size,
      id,
      type: "node",
      data: { ...data, home },
      position: stays ? known.position : home,
      measured: size,
      handles: handlesOf(data.shape),
    };
  });
}

export function edgesOf(graph: Graph, before: CanvasEdge[]): CanvasEdge[] {
  const old = new Map(before.map((edge) => [JSON.stringify(edge.data?.wire), edge]));
  return graph.wires.map(
    (wire) =>
      old.get(JSON.stringify(wire)) ?? {
        id: wire.id,
        type: "wire",
        source: wire.from.node,
        sourceHandle: wire.from.port,
        target: wire.to.node,
        targetHandle: wire.to.port,
        selectable: wire.kind !== "mention",
        data: { graph: graph.id, wire },
      },
  );
}
