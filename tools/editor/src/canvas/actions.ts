// What the user can do to the graph on the canvas, as edits.
import { api } from "../api/client";
import type { Edit, End, GraphId, InputText, Loose, PaletteEntry, Point, Wire } from "../api/document";
import { inTurn, useEditor } from "../app/store";
import { useRun } from "../run/store";
import { boundsOf, boxOf } from "./elements";
import { layOut } from "./layout";
import { select, selectedNodes, useCanvas } from "./store";

const whole = ({ x, y }: Point) => ({ x: Math.round(x), y: Math.round(y) });

function edit(make: (graph: GraphId) => Edit[]) {
  const { graph, edit } = useEditor.getState();
  return graph ? edit(() => make(graph.id)) : Promise.resolve(null);
}

// An edit that would change the layout first writes down where the nodes are, so that they stay there.
async function reshape(make: (graph: GraphId) => Edit[]) {
  const { key } = useCanvas.getState();
  const edited = await edit((graph) => {
    const now = useCanvas.getState();
    const unplaced = now.key === key ? now.nodes.filter(({ data }) => !data.node.position) : [];
    const positions = Object.fromEntries(unplaced.map(({ id, data }) => [id, data.home]));
    return unplaced.length > 0 ? [{ op: "moveNodes", graph, positions }, ...make(graph)] : make(graph);
  });
  const created = new Set(edited?.created);
  if (created.size > 0) select((id) => created.has(id));
  return edited;
}

export async function move(nodes: { id: string; position: Point }[]) {
  const positions = Object.fromEntries(nodes.map(({ id, position }) => [id, whole(position)]));
  if (await reshape((graph) => [{ op: "moveNodes", graph, positions }])) return;
  useCanvas.setState((canvas) => ({ nodes: canvas.nodes.map((node) => ({ ...node, position: node.data.home })) }));
}

// Lays out the selected nodes or, with fewer than two, all.
export async function arrange() {
  const nodes = selectedNodes().length > 1 ? selectedNodes() : useCanvas.getState().nodes;
  if (nodes.length === 0) return;
  const corner = boundsOf(nodes);
  const boxes = nodes.map(({ data }) => boxOf(data));
  const places = layOut(boxes, useEditor.getState().graph?.wires ?? []);
  await move([...places].map(([id, { x, y }]) => ({ id, position: { x: corner.x + x, y: corner.y + y } })));
}

export const addNode = (entry: PaletteEntry, at: Point, connect?: Loose) =>
  reshape((graph) => [{ op: "addNode", graph, entry, at: whole(at), connect }]);

export const connect = (from: End, to: End) => reshape((graph) => [{ op: "connect", graph, from, to }]);

const cuts = (graph: GraphId, wires: Wire[]) =>
  wires.map(({ from, to }): Edit => ({ op: "disconnect", graph, from, to }));

export function cutWires(isCut: (wire: Wire) => boolean) {
  const wires = useEditor.getState().graph?.wires.filter((wire) => wire.kind !== "mention" && isCut(wire)) ?? [];
  if (wires.length > 0) void reshape((graph) => cuts(graph, wires));
}

export function removeSelected() {
  const nodes = selectedNodes().map(({ id }) => id);
  if (nodes.length > 0) return void reshape((graph) => [{ op: "removeNodes", graph, nodes }]);
  const wires = new Set(useCanvas.getState().edges.flatMap((edge) => (edge.selected ? [edge.id] : [])));
  cutWires(({ id }) => wires.has(id));
}

export const setInput = (node: string, port: string, value: InputText | null) =>
  edit((graph) => [{ op: "setInput", graph, node, port, value }]);

export const setComment = (node: string, comment: string) =>
  edit((graph) => [{ op: "setComment", graph, node, comment }]);

export async function rename(node: string, to: string) {
  const shown = useEditor.getState().graph?.id;
  if (!(await reshape((graph) => [{ op: "renameNode", graph, node, to }]))) return;
  select((id) => id === to);
  const { moveBreakpoints } = useRun.getState();
  moveBreakpoints((at) => ("node" in at && at.graph === shown && at.node === node ? { ...at, node: to } : at));
}

export function toggleBreakpoints() {
  for (const { id, data } of selectedNodes()) {
    if (data.node.kind !== "pure") useRun.getState().toggleBreakpoint({ graph: data.graph, node: id });
  }
}

function textOfSelected(): Promise<string | null> {
  const nodes = selectedNodes().map(({ id }) => id);
  const { graph, draft } = useEditor.getState();
  if (!graph || nodes.length === 0) return Promise.resolve(null);
  // Nodes that the file gives no places get them in the copy, which then keeps their arrangement.
  const positions = Object.fromEntries(selectedNodes().map(({ id, position }) => [id, whole(position)]));
  return inTurn(async () => {
    const { text } = await api.edit(draft(), [{ op: "moveNodes", graph: graph.id, positions }]);
    return (await api.copy({ ...draft(), text }, graph.id, nodes)).text;
  });
}

// The last copy, until the system's clipboard has it.
let held: Promise<string | null> | null = null;

export async function copy(): Promise<boolean> {
  if (selectedNodes().length === 0) return false;
  const copied = (held = textOfSelected());
  const text = await copied;
  if (text === null) return false;
  try {
    await navigator.clipboard.writeText(text);
    if (held === copied) held = null;
  } catch {
    // The browser keeps the page from its clipboard, and `held` serves in its place.
  }
  return true;
}

export function cut() {
  const nodes = selectedNodes().map(({ id }) => id);
  const { key } = useCanvas.getState();
  void copy().then((isCopied) => {
    if (isCopied && key === useCanvas.getState().key) void reshape((graph) => [{ op: "removeNodes", graph, nodes }]);
  });
}

async function insert(text: string | null, at: Point) {
  if (text) await reshape((graph) => [{ op: "paste", graph, text, at: whole(at) }]);
}

export const paste = async (clipboard: string, at: Point) => insert((await held) ?? clipboard, at);

export async function duplicate() {
  const { x, y } = boundsOf(selectedNodes());
  await insert(await textOfSelected(), { x: x + 30, y: y + 40 });
}
