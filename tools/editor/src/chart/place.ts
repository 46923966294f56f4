// Places a machine's states and the labels of its rules. dagre lays out each parent's children, innermost first, so
// that a parent is one node, of a known size, among its own siblings.
import dagre from "@dagrejs/dagre";
import type { Machine, Point, Rule, State } from "../api/document";
import { type Box, boundsOf, boxAround, evenSize, type Size } from "./geometry";
import { type Label, nameWidth } from "./measure";
import { childrenOf, isStart, pathsOf } from "./states";

export type Direction = "LR" | "TB";

// What is placed has an id: one of these.
export const stateId = (name: string) => `state:${name}`;
export const ruleId = (index: number) => `rule:${String(index)}`;
export const anyId = "any";

export const titleHeight = 32;
export const startMarkHeight = 24;
const padding = 24;
const loopGap = 32;
const anySize = { width: 80, height: 32 };

export interface Placement extends Size {
  boxes: Map<string, Box>;
}

// A rule as it bears on the layout of one parent's children.
interface Link {
  from: string;
  to: string;
  label: (Size & { id: string }) | null;
}

// The ids of a rule's ends. States that the machine lacks are left out.
export function endsOf(rule: Rule, known: ReadonlyMap<string, unknown>): { from: string[]; to: string | null } {
  const from = [...new Set(rule.from)].filter((name) => known.has(name)).map(stateId);
  return {
    from: from.length > 0 ? from : [anyId],
    to: rule.to !== undefined && known.has(rule.to) ? stateId(rule.to) : null,
  };
}

// Leaves room for the marks of a breakpoint and of history.
export const titleWidth = (state: State) => evenSize(nameWidth(state.name) + (state.history === "none" ? 48 : 80));

// By the id of the innermost state that holds both ends; "" for the machine itself.
function linksByParent(machine: Machine, labels: Label[]): Map<string, Link[]> {
  const paths = pathsOf(machine);
  const idPaths = new Map([...paths].map(([name, path]) => [stateId(name), path.map(stateId)]));
  const links = new Map<string, Link[]>();
  machine.rules.forEach((rule, index) => {
    const { from, to } = endsOf(rule, paths);
    from.forEach((source, nth) => {
      const [a, b] = [idPaths.get(source) ?? [anyId], idPaths.get(to ?? source) ?? [anyId]];
      let depth = 0;
      while (a[depth] === b[depth] && depth < Math.max(a.length, b.length) - 1) depth++;
      const [first, second] = [a[depth] ?? b[depth] ?? anyId, b[depth] ?? a[depth] ?? anyId];
      const parent = a[depth - 1] ?? b[depth - 1] ?? "";
      const size = labels[index];
      const label = nth === 0 && size ? { id: ruleId(index), width: size.width, height: size.height } : null;
      links.set(parent, [...(links.get(parent) ?? []), { from: first, to: second, label }]);
    });
  });
  return links;
}

function shifted(boxes: Map<string, Box>, by: Point): [string, Box][] {
  return [...boxes].map(([id, box]) => [id, { ...box, x: box.x + by.x, y: box.y + by.y }]);
}

// A child with what is drawn around it: the start mark above, and below it the labels of rules that do not leave it.
function withLoops(child: Placement, links: Link[], id: string, starts: boolean): Placement {
  const loops = links.flatMap((link) => (link.from === id && link.to === id && link.label ? [link.label] : []));
  const width = Math.max(child.width, ...loops.map((loop) => loop.width + 2 * loopGap));
  // As much room above as below keeps the child in line with its neighbours.
  const below = loops.reduce((sum, loop) => sum + loopGap + loop.height, 0);
  const above = starts ? startMarkHeight : 0;
  const boxes = new Map(shifted(child.boxes, { x: (width - child.width) / 2, y: above }));
  let y = above + child.height;
  for (const loop of loops) {
    boxes.set(loop.id, { x: (width - loop.width) / 2, y: y + loopGap, width: loop.width, height: loop.height });
    y += loopGap + loop.height;
  }
  return { boxes, width, height: evenSize(above + child.height + Math.max(above, below)) };
}

function arrange(children: Map<string, Placement>, links: Link[], direction: Direction): Placement {
  const between = links.filter((link) => link.from !== link.to);
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 32, edgesep: 32, ranksep: direction === "LR" ? 64 : 72 });
  for (const [id, { width, height }] of children) graph.setNode(id, { width, height });
  between.forEach(({ from, to, label }, index) => {
    const size = { width: label?.width ?? 0, height: label?.height ?? 0 };
    graph.setEdge(from, to, { ...size, labelpos: "c", weight: label ? 2 : 1 }, String(index));
  });
  dagre.layout(graph);

  const boxes = new Map<string, Box>();
  const taken: Box[] = [];
  for (const [id, child] of children) {
    const box = boxAround(graph.node(id), child);
    taken.push(box);
    for (const [inner, innerBox] of shifted(child.boxes, box)) boxes.set(inner, innerBox);
  }
  between.forEach(({ from, to, label }, index) => {
    if (!label) return;
    const box = boxAround(graph.edge(from, to, String(index)) as unknown as Point, label);
    taken.push(box);
    boxes.set(label.id, box);
  });
  const bounds = boundsOf(taken);
  return { boxes: new Map(shifted(boxes, { x: -bounds.x, y: -bounds.y })), width: bounds.width, height: bounds.height };
}

function alone(id: string, size: Size): Placement {
  return { ...size, boxes: new Map([[id, { x: 0, y: 0, ...size }]]) };
}

function framed(state: State, content: Placement): Placement {
  const width = evenSize(Math.max(content.width + 2 * padding, titleWidth(state) + padding));
  const frame = alone(stateId(state.name), { width, height: evenSize(titleHeight + content.height + padding) });
  const corner = { x: boxAround({ x: (width - content.width) / 2, y: 0 }, { width: 0, height: 0 }).x, y: titleHeight };
  for (const [id, box] of shifted(content.boxes, corner)) frame.boxes.set(id, box);
  return frame;
}

export function place(machine: Machine, labels: Label[], outer: Direction, inner: Direction): Placement {
  const links = linksByParent(machine, labels);
  const placed = new Map<string, Placement>();
  const contentOf = (parent: string | null): Placement | null => {
    const own = links.get(parent === null ? "" : stateId(parent)) ?? [];
    const children = new Map<string, Placement>();
    // dagre breaks cycles from the first node on, so the start comes out in front.
    const states = childrenOf(machine, parent).sort((a, b) => +isStart(machine, b) - +isStart(machine, a));
    for (const state of states) {
      const [id, child] = [stateId(state.name), placed.get(state.name)];
      if (child) children.set(id, withLoops(child, own, id, isStart(machine, state)));
    }
    if (own.some((link) => link.from === anyId))
      children.set(anyId, withLoops(alone(anyId, anySize), own, anyId, false));
    return children.size > 0 ? arrange(children, own, parent === null ? outer : inner) : null;
  };
  for (const state of [...machine.states].reverse()) {
    const content = contentOf(state.name);
    const leaf = { width: Math.max(96, titleWidth(state)), height: 48 };
    placed.set(state.name, content ? framed(state, content) : alone(stateId(state.name), leaf));
  }
  return contentOf(null) ?? { boxes: new Map(), width: 0, height: 0 };
}
