// What the canvas shows of the current graph, and what is open over it.
import { create } from "zustand";
import type { Graph, Loose, Machine, Point, Port } from "../api/document";
import { useEditor } from "../app/store";
import { sourcesOf } from "../chart/states";
import { ruleNode } from "../run/lit";
import { edgesOf, nodesOf, type CanvasEdge, type CanvasNode } from "./elements";

// `at` is a place on the screen.
export type Overlay = { at: Point } & (
  | { kind: "palette"; loose?: Loose }
  | { kind: "input"; node: string; port: Port }
  | { kind: "menu" | "rename" | "comment" | "output"; node: string }
);

interface Canvas {
  key: string; // Tells the graphs of all files apart.
  nodes: CanvasNode[];
  edges: CanvasEdge[];
  spare: { node: string; name: string } | null; // An output that the file will have once a wire leaves it.
  overlay: Overlay | null;
  isFar: boolean; // Too far out to read the ports.
}

export const useCanvas = create<Canvas>(() => ({
  key: "",
  nodes: [],
  edges: [],
  spare: null,
  overlay: null,
  isFar: false,
}));

export const openOverlay = (overlay: Overlay | null) => useCanvas.setState({ overlay });

const layouts = new Map<string, Map<string, Point>>();

function withSpare(graph: Graph, spare: Canvas["spare"]): Graph {
  if (!spare) return graph;
  const port = { id: `out.${spare.name}`, label: spare.name, type: "exec", wirable: true };
  const nodes = graph.nodes.map((node) =>
    node.id === spare.node && !node.outputs.some(({ id }) => id === port.id)
      ? { ...node, outputs: [...node.outputs, port] }
      : node,
  );
  return { ...graph, nodes };
}

// A rule's node says what the rule does.
function withRules(graph: Graph, machines: Machine[]): Graph {
  const rules = new Map(machines.flatMap(({ name, rules }) => rules.map((rule, i) => [ruleNode(name, i), rule])));
  const nodes = graph.nodes.map((node) => {
    const rule = node.kind === "rule" && rules.get(node.id);
    if (!rule) return node;
    const from = sourcesOf(rule);
    const type = rule.to === undefined ? `In ${from}` : `From ${from} to ${rule.to}`;
    return { ...node, type, comment: [rule.label, node.comment].filter(Boolean).join(". ") };
  });
  return { ...graph, nodes };
}

function follow() {
  const { path, graph, view, behavior } = useEditor.getState();
  const key = JSON.stringify([path, graph?.id]);
  const before = useCanvas.getState();
  const { nodes, edges, spare, overlay } = key === before.key ? before : useCanvas.getInitialState();
  const laidOut = layouts.get(key) ?? new Map<string, Point>();
  layouts.set(key, laidOut);
  useCanvas.setState({
    key,
    spare,
    overlay,
    nodes: graph
      ? nodesOf(withRules(withSpare(graph, spare), behavior?.machines ?? []), view?.problems ?? [], nodes, laidOut)
      : [],
    edges: graph ? edgesOf(graph, edges) : [],
  });
}

useEditor.subscribe((now, before) => {
  if (now.graph !== before.graph) follow();
});

export function addSpareOutput(node: string, name: string) {
  useCanvas.setState({ spare: { node, name } });
  follow();
}

export function select(isChosen: (node: string) => boolean) {
  useCanvas.setState(({ nodes, edges }) => ({
    nodes: nodes.map((node) => (!node.selected === !isChosen(node.id) ? node : { ...node, selected: !node.selected })),
    edges: edges.map((edge) => (edge.selected ? { ...edge, selected: false } : edge)),
  }));
}

export const selectedNodes = () => useCanvas.getState().nodes.filter((node) => node.selected);
