// The size of a node and the places of its pins. They are worked out, not read off the page, so that a node can be
// laid out and wired without being drawn. node.css has the same measures.
import type { GraphNode, InputText, Port } from "../api/document";
import { ruleOfNode } from "../run/lit";

export const headerHeight = 30;
const rowHeight = 24;
const lineHeight = 15;
const padding = 12;
const bodyPadding = 4;
const mostValueWidth = 216;

export const fonts = {
  title: "600 12.5px Inter, sans-serif",
  label: "12px Inter, sans-serif",
  note: "11px Inter, sans-serif",
  code: '11px "JetBrains Mono", monospace',
};

export interface Row {
  input?: Port;
  output?: Port;
  value?: string[]; // The lines of an input's value, if it shows one.
  height: number;
}

export interface Shape {
  width: number;
  height: number;
  entry?: Port; // The plain exec ports are in the header.
  exit?: Port;
  rows: Row[];
  comment: string[];
  inputs: Map<string, number>; // How far down each pin is.
  outputs: Map<string, number>;
}

const ruler = new OffscreenCanvas(1, 1).getContext("2d");

function widthOf(text: string, font: string): number {
  if (!ruler) return text.length * 7;
  ruler.font = font;
  return ruler.measureText(text).width;
}

function wrap(text: string, font: string, width: number, mostLines: number): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of text.slice(0, 600).match(/\S{1,30}\s*|\s+/gu) ?? []) {
    if (line && widthOf(line + word.trimEnd(), font) > width) {
      lines.push(line.trimEnd());
      line = "";
    }
    line += word.replace(/\s/g, " ");
  }
  lines.push(line.trimEnd());
  return lines.length > mostLines ? [...lines.slice(0, mostLines - 1), `${lines[mostLines - 1]}…`] : lines;
}

export const isCheckBox = (port: Port) => port.type === "bool" && (port.written?.form ?? "literal") === "literal";

// A rule has the number that the chart gives it.
export function shortId({ id, kind }: GraphNode): string {
  const rule = kind === "rule" && ruleOfNode(id);
  return rule ? `${rule.machine} #${rule.index + 1}` : id;
}

const fontOf = (written?: InputText) => (written?.form === "expr" ? fonts.code : fonts.note);

// What a value's box adds to its text: padding, and the mark of an expression or a list to pick from.
function valueWidth(port: Port, lines: string[]): number {
  const text = Math.max(...lines.map((line) => widthOf(line, fontOf(port.written))));
  const marks = (port.choices ? 12 : 0) + (isCheckBox(port) ? 20 : 0);
  return Math.max(Math.min(text, mostValueWidth + 12), 14) + 14 + marks;
}

function rowOf(input: Port | undefined, output: Port | undefined, wired: ReadonlySet<string>): Row {
  if (!input || input.type === "exec" || wired.has(input.id)) return { input, output, height: rowHeight };
  const text = isCheckBox(input) ? "=" : (input.written?.text ?? input.placeholder ?? "");
  const value = wrap(text, fontOf(input.written), mostValueWidth, 4);
  return { input, output, value, height: rowHeight + (value.length - 1) * lineHeight };
}

function rowWidth({ input, output, value }: Row): number {
  const label = (port?: Port) => (port ? Math.min(widthOf(port.label, fonts.label), 160) : 0);
  return label(input) + (input && value ? 6 + valueWidth(input, value) : 0) + (output ? 14 : 0) + label(output);
}

// `wired` has the ids of the inputs that get their value from a wire.
export function shapeOf(node: GraphNode, wired: ReadonlySet<string>): Shape {
  const entry = node.inputs.find((port) => port.id === "exec");
  const exit = node.outputs.find((port) => port.id === "then");
  const left = node.inputs.filter((port) => port !== entry);
  const right = node.outputs.filter((port) => port !== exit);
  const rows = Array.from({ length: Math.max(left.length, right.length) }, (_, i) => rowOf(left[i], right[i], wired));

  const inputs = new Map(entry && [[entry.id, headerHeight / 2]]);
  const outputs = new Map(exit && [[exit.id, headerHeight / 2]]);
  let y = headerHeight + bodyPadding;
  let widest = Math.min(widthOf(node.type, fonts.title) + widthOf(shortId(node), fonts.note) + 36, 300);
  for (const row of rows) {
    if (row.input) inputs.set(row.input.id, y + rowHeight / 2);
    if (row.output) outputs.set(row.output.id, y + rowHeight / 2);
    y += row.height;
    widest = Math.max(widest, rowWidth(row));
  }
  if (node.canAddOutputs) y += rowHeight;

  const width = Math.ceil(Math.max(widest + 2 * padding, node.comment ? 200 : 130) / 10) * 10;
  const comment = node.comment ? wrap(node.comment, fonts.note, width - 2 * padding, 4) : [];
  const height = y + bodyPadding + (comment.length > 0 ? comment.length * lineHeight + 12 : 0);
  return { width, height, entry, exit, rows, comment, inputs, outputs };
}
