// Places a machine's states and the labels of its rules. dagre lays out each parent's children, innermost first, so
// that a parent is one node, of a known size, among its own siblings.
import dagre from "@dagrejs/dagre";
import type { Machine, Point, Rule, State } from "../api/document";
import { type Box, boundsOf, boxAround, evenSize, type Size, snap } from "./geometry";
import { type Label, nameWidth } from "./measure";
import { childrenOf, isStart, pathsOf } from "./states";

type Direction = "LR" | "TB";

export interface Arrangement {
  outer: Direction;
  inner: Direction; // Of the states inside others.
  fansOut: boolean; // States are ranked by their distance from the start, whichever way the arrows point.
}

// What is placed has an id: one of these.
export const stateId = (name: string) => `state:${name}`;
export const ruleId = (index: number) => `rule:${String(index)}`;

const titleHeight = 32;
export const startMarkHeight = 24;
const padding = 24;
const loopGap = 32;

export interface Placement extends Size {
  boxes: Map<string, Box>;
}

interface Child extends Placement {
  middle: number; // Of the state itself, from the top.
}

// A rule as it bears on the layout of one parent's children.
interface Link {
  from: string;
  to: string;
  label: (Size & { id: string }) | null;
}

// The ids of a rule's ends. States that the machine lacks are left out.
export function endsOf(rule: Rule, known: ReadonlyMap<string, unknown>): { from: string[]; to: string | null } {
  return {
    from: [...new Set(rule.from)].filter((name) => known.has(name)).map(stateId),
    to: rule.to !== undefined && known.has(rule.to) ? stateId(rule.to) : null,
  };
}

// Leaves room for the marks of a breakpoint and of history.
export const titleWidth = (state: State) => evenSize(nameWidth(state.name) + (state.history === "none" ? 48 : 80));

// By the id of the innermost state that holds both ends; "" for the machine itself. A rule with one end links that to
// itself, and one with none its label.
function linksByParent(machine: Machine, labels: Label[]): Map<string, Link[]> {
  const paths = pathsOf(machine);
  const idPaths = new Map([...paths].map(([name, path]) => [stateId(name), path.map(stateId)]));
  const links = new Map<string, Link[]>();
  machine.rules.forEach((rule, index) => {
    const id = ruleId(index);
    const { from, to } = endsOf(rule, paths);
    (from.length > 0 ? from : [to ?? id]).forEach((source, nth) => {
      const [a, b] = [idPaths.get(source) ?? [id], idPaths.get(to ?? source) ?? [id]];
      let depth = 0;
      while (a[depth] === b[depth] && depth < Math.max(a.length, b.length) - 1) depth++;
      const parent = a[depth - 1] ?? "";
      const size = labels[index];
      const label = nth === 0 && size ? { id, width: size.width, height: size.height } : null;
      const link = { from: a[depth] ?? b[depth] ?? id, to: b[depth] ?? a[depth] ?? id, label };
      links.set(parent, [...(links.get(parent) ?? []), link]);
    });
  });
  return links;
}

function shifted(boxes: Map<string, Box>, by: Point): [string, Box][] {
  return [...boxes].map(([id, box]) => [id, { ...box, x: box.x + by.x, y: box.y + by.y }]);
}

// A child with what is drawn around it: the start mark above, and below it the labels of rules with no other end.
function withLoops(child: Placement, links: Link[], id: string, starts: boolean): Child {
  const loops = links.flatMap((link) => (link.from === id && link.to === id && link.label ? [link.label] : []));
  const rowWidth = loops.reduce((sum, loop) => sum + loop.width + loopGap, 0);
  const width = Math.max(child.width, rowWidth);
  const above = starts ? startMarkHeight : 0;
  const below = Math.max(0, ...loops.map((loop) => loopGap + loop.height));
  const boxes = new Map(shifted(child.boxes, { x: (width - child.width) / 2, y: above }));
  let x = (width - rowWidth + loopGap) / 2;
  for (const loop of loops) {
    boxes.set(loop.id, { x, y: above + child.height + loopGap, width: loop.width, height: loop.height });
    x += loop.width + loopGap;
  }
  return { boxes, width, height: above + child.height + below, middle: above + child.height / 2 };
}

// The number of links between each child and the first, or the first of those that it is connected with.
function distances(ids: Iterable<string>, links: Link[]): Map<string, number> {
  const found = new Map<string, number>();
  for (const root of ids) {
    const reached = new Map(found.has(root) ? [] : [[root, 0]]);
    for (const [id, distance] of reached) {
      found.set(id, distance);
      for (const { from, to } of links) {
        const other = from === id ? to : to === id ? from : id;
        if (!reached.has(other)) reached.set(other, distance + 1);
      }
    }
  }
  return found;
}

function rankedLinks(children: Map<string, Child>, links: Link[], fansOut: boolean): Link[] {
  const between = links.filter(({ from, to }) => from !== to);
  // A further `from` of a rule pulls only at a state that nothing else holds in place.
  const held = new Set(between.flatMap(({ from, to, label }) => (label ? [from, to] : [])));
  const kept = between.filter(({ from, label }) => label ?? !held.has(from));
  if (!fansOut) return kept;
  const distance = distances(children.keys(), kept);
  const leadsBack = ({ from, to }: Link) => (distance.get(from) ?? 0) > (distance.get(to) ?? 0);
  return kept.map((link) => (leadsBack(link) ? { ...link, from: link.to, to: link.from } : link));
}

function arrange(children: Map<string, Child>, between: Link[], direction: Direction): Placement {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  // With no links, all are in one rank, which lies across the direction.
  const rankdir = between.length > 0 ? direction : direction === "LR" ? "TB" : "LR";
  graph.setGraph({ rankdir, nodesep: 32, edgesep: 32, ranksep: 80 });
  // In a row, as much room above a state as below it keeps it in line with its neighbours.
  const inRows = direction === "LR";
  const heightOf = ({ height, middle }: Child) => (inRows ? 2 * Math.max(middle, height - middle) : height);
  for (const [id, child] of children) graph.setNode(id, { width: child.width, height: evenSize(heightOf(child)) });
  between.forEach(({ from, to, label }, index) => {
    const size = { width: label?.width ?? 0, height: label?.height ?? 0 };
    graph.setEdge(from, to, { ...size, labelpos: "c" }, String(index));
  });
  dagre.layout(graph);

  const boxes = new Map<string, Box>();
  const taken: Box[] = [];
  for (const [id, child] of children) {
    const { x, y } = graph.node(id);
    const top = y - (inRows ? child.middle : child.height / 2);
    const box = { x: snap(x - child.width / 2), y: snap(top), width: child.width, height: child.height };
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

function alone(id: string, { width, height }: Size): Placement {
  return { width, height, boxes: new Map([[id, { x: 0, y: 0, width, height }]]) };
}

function framed(state: State, content: Placement): Placement {
  const width = evenSize(Math.max(content.width + 2 * padding, titleWidth(state) + padding));
  const frame = alone(stateId(state.name), { width, height: evenSize(titleHeight + content.height + padding) });
  const corner = { x: snap((width - content.width) / 2), y: titleHeight };
  for (const [id, box] of shifted(content.boxes, corner)) frame.boxes.set(id, box);
  return frame;
}

export function place(machine: Machine, labels: Label[], { outer, inner, fansOut }: Arrangement): Placement {
  const links = linksByParent(machine, labels);
  const placed = new Map<string, Placement>();
  const contentOf = (parent: string | null): Placement | null => {
    const own = links.get(parent === null ? "" : stateId(parent)) ?? [];
    const children = new Map<string, Child>();
    // dagre breaks cycles from the first node on, so the start comes out in front.
    const states = childrenOf(machine, parent).sort((a, b) => +isStart(machine, b) - +isStart(machine, a));
    for (const state of states) {
      const [id, child] = [stateId(state.name), placed.get(state.name)];
      if (child) children.set(id, withLoops(child, own, id, isStart(machine, state)));
    }
    for (const { from, label } of own)
      if (from === label?.id) children.set(from, withLoops(alone(from, label), [], from, false));
    if (children.size === 0) return null;
    return arrange(children, rankedLinks(children, own, fansOut), parent === null ? outer : inner);
  };
  for (const state of [...machine.states].reverse()) {
    const content = contentOf(state.name);
    const leaf = { width: Math.max(96, titleWidth(state)), height: 48 };
    placed.set(state.name, content ? framed(state, content) : alone(stateId(state.name), leaf));
  }
  return contentOf(null) ?? { boxes: new Map(), width: 0, height: 0 };
}
