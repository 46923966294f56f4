// Places nodes flow by flow. Dagre gives each flow its columns; the nodes of a column then line up with their pins.
import dagre from "@dagrejs/dagre";
import type { Point, Wire } from "../api/document";
import type { Shape } from "./shape";

export interface Box {
  id: string;
  isPure: boolean;
  shape: Shape;
}

interface Placed extends Box, Point {}

interface Wish {
  top: number;
  order: number; // In its column: the height of the pin that it hangs on, so that wires do not cross.
}

interface Flow {
  nodes: Placed[];
  width: number;
  height: number;
}

const columnGap = 76;
const nodeGap = 22;
export const flowGap = 44;
const mostNodesInFlow = 250; // Dagre recurses, and slows down on more.
const windowAspect = 2;

// The nodes that wires join, in the author's order of flows.
function flowsOf(boxes: Map<string, Box>, wires: Wire[]): Box[][] {
  const neighbours = new Map([...boxes.keys()].map((id) => [id, [] as string[]]));
  for (const { from, to } of wires) {
    neighbours.get(from.node)?.push(to.node);
    neighbours.get(to.node)?.push(from.node);
  }
  const left = new Map(boxes);
  const flows: Box[][] = [];
  for (const first of left.values()) {
    const flow = [first];
    left.delete(first.id);
    for (const box of flow) {
      for (const id of neighbours.get(box.id) ?? []) {
        const next = left.get(id);
        if (next && flow.length < mostNodesInFlow && left.delete(id)) flow.push(next);
      }
    }
    flows.push(flow);
  }
  return flows;
}

function columnsOf(boxes: Box[], wires: Wire[]): Placed[][] {
  // Numbers stand for the names, which could be anything.
  const keys = new Map(boxes.map((box, index) => [box.id, `n${index}`]));
  const keyOf = (id: string) => keys.get(id) ?? "";
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ rankdir: "LR", nodesep: nodeGap, ranksep: columnGap });
  for (const { id, shape } of boxes) graph.setNode(keyOf(id), { width: shape.width, height: shape.height });
  // The wires that have to be long are those into a node where several meet.
  const meeting = new Map<string, number>();
  for (const { to, kind } of wires) if (kind === "exec") meeting.set(to.node, (meeting.get(to.node) ?? 0) + 1);
  for (const { from, to, kind } of wires) {
    const weight = kind !== "exec" ? 1 : meeting.get(to.node) === 1 ? 8 : 3;
    graph.setEdge(keyOf(from.node), keyOf(to.node), { weight });
  }
  dagre.layout(graph, { disableOptimalOrderHeuristic: true });

  const columns = new Map<number, Placed[]>();
  for (const box of boxes) {
    const { x, y } = graph.node(keyOf(box.id)) as Point;
    if (!columns.has(x)) columns.set(x, []);
    columns.get(x)?.push({ ...box, x, y: y - box.shape.height / 2 });
  }
  return [...columns].sort(([a], [b]) => a - b).map(([, column]) => column);
}

// Pure nodes give way to all others. A lane, which has no height, gives way to none, since its wire would not follow.
const weightOf = ({ isPure, shape }: Box) => (shape.height === 0 ? 1e4 : isPure ? 1e-4 : 1);

// Puts each node as near to the height that it wishes for as its neighbours let it: those that collide move as one.
function stack(column: Placed[], wishOf: (node: Placed) => Wish) {
  const blocks: { nodes: Placed[]; top: number; height: number; weight: number }[] = [];
  const wishes = column.map((node) => ({ node, ...wishOf(node) })).sort((a, b) => a.order - b.order);
  for (const { node, top } of wishes) {
    let block = { nodes: [node], top, height: node.shape.height + nodeGap, weight: weightOf(node) };
    for (let above = blocks.at(-1); above && above.top + above.height > block.top; above = blocks.at(-1)) {
      blocks.pop();
      const weight = above.weight + block.weight;
      const top = (above.top * above.weight + (block.top - above.height) * block.weight) / weight;
      block = { nodes: [...above.nodes, ...block.nodes], top, height: above.height + block.height, weight };
    }
    blocks.push(block);
  }
  for (const block of blocks) {
    let y = block.top;
    for (const node of block.nodes) {
      node.y = Math.round(y);
      y += node.shape.height + nodeGap;
    }
  }
}

function placeFlow(boxes: Box[], wires: Wire[]): Flow {
  const columns = columnsOf(boxes, wires);
  let x = 0;
  for (const column of columns) {
    for (const node of column) node.x = x;
    x += Math.max(...column.map((node) => node.shape.width)) + columnGap;
  }

  // A node follows the exec wire that leads to it. A pure one hangs a little below the input that it feeds.
  const nodes = new Map(columns.flat().map((node) => [node.id, node]));
  const anchors = new Map<Placed, Wish & { other: Placed }>();
  const feeders = new Set(wires.map((wire) => wire.from.node));
  for (const wire of wires) {
    const [from, to] = [nodes.get(wire.from.node), nodes.get(wire.to.node)];
    if (!from || !to || from.x >= to.x) continue;
    const [output, input] = [from.shape.outputs.get(wire.from.port) ?? 0, to.shape.inputs.get(wire.to.port) ?? 0];
    if (wire.kind === "exec") {
      // A long wire gets a lane through the columns that it passes.
      for (const column of columns.filter(([first]) => first && first.x > from.x && first.x < to.x)) {
        const lane = { ...from, shape: { ...from.shape, height: 0 } };
        column.push(lane);
        anchors.set(lane, { other: from, top: output, order: output + (wire.order ?? 0) / 100 });
      }
    }
    const follows = wire.kind === "exec" || (to.isPure && !feeders.has(to.id));
    if (follows && (anchors.get(to)?.other.x ?? -1) < from.x) {
      anchors.set(to, { other: from, top: output - input, order: output + (wire.order ?? 0) / 100 });
    } else if (!follows && from.isPure && !anchors.has(from)) {
      anchors.set(from, { other: to, top: input - output + (to.isPure ? 0 : 40), order: input + (to.isPure ? 0 : 40) });
    }
  }
  const wishOf = (node: Placed) => {
    const anchor = anchors.get(node);
    if (!anchor) return { top: node.y, order: node.y + node.shape.height / 2 };
    return { top: anchor.other.y + anchor.top, order: anchor.other.y + anchor.order };
  };
  for (const column of [...columns, ...columns.toReversed(), ...columns]) stack(column, wishOf);

  const placed = [...nodes.values()];
  const top = Math.min(...placed.map((node) => node.y));
  for (const node of placed) node.y -= top;
  return { nodes: placed, width: x - columnGap, height: Math.max(...placed.map((n) => n.y + n.shape.height)) };
}

// Flows go down the page, and start a new column rather than pass `mostHeight`.
function pack(flows: Flow[], mostHeight: number) {
  let [x, y, width, height] = [0, 0, 0, 0];
  const corners = flows.map((flow) => {
    if (y > 0 && y + flow.height > mostHeight) [x, y] = [width + 2 * flowGap, 0];
    const corner = { flow, x, y };
    width = Math.max(width, x + flow.width);
    height = Math.max(height, y + flow.height);
    y += flow.height + flowGap;
    return corner;
  });
  return { corners, size: Math.max(width, height * windowAspect) };
}

export function layOut(boxes: Box[], allWires: Wire[]): Map<string, Point> {
  const byId = new Map(boxes.map((box) => [box.id, box]));
  // A mention of anything but a pure node runs along exec wires, which place it already. A pure node that several
  // flows mention would tie them into one knot, so it stays with the first.
  const tied = new Set(allWires.flatMap((wire) => (wire.kind === "data" ? [wire.from.node] : [])));
  const wires = allWires.filter(({ from, to, kind }) => {
    const source = byId.get(from.node);
    if (!source || !byId.has(to.node) || from.node === to.node) return false;
    if (kind !== "mention") return true;
    return source.isPure && (byId.get(to.node)?.isPure || (!tied.has(from.node) && tied.add(from.node)));
  });
  const groups = flowsOf(byId, wires).map((members) => ({ members, wires: [] as Wire[] }));
  const groupOf = new Map(groups.flatMap((group) => group.members.map((box) => [box.id, group])));
  for (const wire of wires) {
    const group = groupOf.get(wire.from.node);
    if (group === groupOf.get(wire.to.node)) group?.wires.push(wire);
  }
  const flows = groups.map((group) => placeFlow(group.members, group.wires));

  const total = flows.reduce((sum, flow) => sum + flow.height + flowGap, 0);
  const packings = Array.from({ length: 40 }, (_, step) => pack(flows, total * 0.9 ** step));
  const best = packings.reduce((a, b) => (b.size < a.size * 0.92 ? b : a));
  return new Map(best.corners.flatMap(({ flow, x, y }) => flow.nodes.map((n) => [n.id, { x: x + n.x, y: y + n.y }])));
}
