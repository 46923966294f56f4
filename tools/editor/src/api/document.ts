// What the server says of a file, and the edits that it makes to one. The page holds a file as its text and never
// parses it: the C++ core alone knows the language.
//
//   GET  /api/workspace                                  -> Workspace
//   POST /api/open    { path }                           -> Stored
//   POST /api/save    { path, text, version }            -> Stored; 409 with the Stored on disk if `version` is not its
//   POST /api/view    Draft                              -> View
//   POST /api/edit    Draft & { edits: Edit[] }          -> Edited; all of the edits or none
//   POST /api/palette Draft & { graph, fitting?: Loose } -> PaletteEntry[]
//   POST /api/copy    Draft & { graph, nodes: string[] } -> { text }, for the clipboard and the edit "paste"
//
// Each request has the header `Authorization: Bearer TOKEN`, with the `token` of the page's URL. One that fails gives
// a Refusal. Paths are relative to the workspace's folder, with '/'.

export interface Refusal {
  error: string;
}

export interface Workspace {
  name: string;
  files: { path: string; kind: "behavior" | "scene" }[];
  first: string | null; // The file to show; it may not be there yet.
  attached: boolean; // A game serves the page.
}

export interface Stored {
  text: string; // "" for a file that is empty or not there.
  version: string | null; // Null for one that is not there.
}

// A file as it is in the page. `others` has the texts of other files with unsaved edits.
export interface Draft {
  path: string;
  text: string;
  others: Record<string, string>;
}

export interface Problem {
  file: string;
  line: number;
  column: number;
  message: string;
  hint: string;
  warning: string; // Its code; "" for an error.
  graph?: GraphId;
  node?: string;
  port?: string; // A Port's id.
  rule?: { machine: string; index: number };
}

export interface View {
  readable: boolean; // False if the text is no JSON object, and so can only be mended as text.
  problems: Problem[];
  behaviors: Behavior[]; // Those in this file: itself, and any written in place under `uses`.
  uses: string[]; // The files that it uses, at any remove.
}

export interface Behavior {
  name: string;
  comment: string;
  uses: string[]; // As written; paths only.
  variables: Variable[];
  events: EventDeclaration[];
  machines: Machine[];
  graphs: Graph[]; // Its own, then one for each function.
  types: string[]; // To offer for a variable.
}

// `declaredIn` is set for what the behavior only sees through `uses`.
export interface Variable {
  name: string;
  type: string;
  value: string; // As JSON; "" if left out.
  global: boolean;
  public: boolean;
  declaredIn?: string;
}

export interface EventDeclaration {
  name: string;
  parameters: { name: string; type: string }[];
  declaredIn?: string;
}

export interface Machine {
  name: string;
  global: boolean;
  start: string | null;
  states: State[]; // Parents first, in the author's order.
  rules: Rule[]; // This behavior's.
  declaredIn?: string;
}

export interface State {
  name: string;
  parent: string | null;
  start: string | null;
  history: "none" | "shallow" | "deep";
  hasRegions: boolean; // Its children are regions.
}

// As the file has it, but for `from` and `except`, which are always lists.
export interface RuleFields {
  from: string[];
  except: string[];
  to?: string;
  on?: string;
  key?: string;
  action?: string;
  buffer?: number;
  when?: string;
  after?: number;
  for?: number;
  restart?: boolean;
  comment?: string;
}

export interface Rule extends RuleFields {
  label: string; // For its arrow: "on hit, when hp <= 0".
}

// A behavior's name, or "behavior.function".
export type GraphId = string;

export interface Point {
  x: number;
  y: number;
}

export interface Graph {
  id: GraphId;
  function: string | null;
  signature?: string; // Of a function: "reach(goal: vec2) -> bool".
  value?: InputText; // What a pure function gives, unless its nodes return it.
  nodes: GraphNode[];
  wires: Wire[];
}

export interface GraphNode {
  id: string; // "transitions.brain[0]" for a rule that has a `then`.
  type: string; // As the reference spells it.
  kind: "event" | "exec" | "pure" | "rule" | "unknown";
  family: string;
  waits: boolean;
  help: string;
  comment: string;
  position: Point | null;
  inputs: Port[]; // Exec ports first.
  outputs: Port[];
  canAddOutputs: boolean; // As Switch, Sequence and Fork can: a wire from "out.NAME" makes one.
}

// Ids of inputs: "exec", "entry.NAME", "in.NAME", "with.NAME". Of outputs: "then", "else", "out.NAME", "data.NAME".
export interface Port {
  id: string;
  label: string;
  type: string; // "exec", a type of the language, or "" if it is not known.
  isState?: boolean; // An exec port that stands for a state.
  wirable: boolean; // False for a setting that takes no wire.
  written?: InputText; // Of a data input that is neither wired nor left out.
  placeholder?: string; // Its default, or what leaving it out means.
  required?: boolean;
  choices?: string[]; // To pick from: machines, states, variables, events, behaviors, easings...
}

// As a person types it: a literal of the type text has no quotes, and any other is JSON.
export interface InputText {
  form: "literal" | "expr" | "text";
  text: string;
}

export interface End {
  node: string;
  port: string;
}

export interface Wire {
  id: string;
  from: End; // An output.
  to: End;
  kind: "exec" | "data" | "mention"; // The last is an `@node.port` in an expression or a text.
  type: string;
  order?: number; // From 1, where an exec output has several wires.
}

// A wire that has been dragged from a port, and let go over nothing.
export interface Loose extends End {
  side: "input" | "output";
}

export interface PaletteEntry {
  type: string;
  title: string; // The type, or "Get hp" where `settings` fill it in.
  kind: "event" | "exec" | "pure";
  family: string;
  help: string;
  settings?: Record<string, string>; // By port id.
  port?: string; // The one that fits the loose wire.
}

// An edit to an empty text first makes it a behavior that is named after its file.
export type Edit =
  | { op: "addNode"; graph: GraphId; entry: PaletteEntry; at: Point; connect?: Loose }
  | { op: "removeNodes"; graph: GraphId; nodes: string[] }
  | { op: "moveNodes"; graph: GraphId; positions: Record<string, Point> }
  | { op: "paste"; graph: GraphId; text: string; at: Point }
  | { op: "connect" | "disconnect"; graph: GraphId; from: End; to: End }
  | { op: "setInput"; graph: GraphId; node: string; port: string; value: InputText | null }
  | { op: "setComment"; graph: GraphId; node: string; comment: string }
  | { op: "renameNode"; graph: GraphId; node: string; to: string }
  | { op: "setUses"; behavior: string; uses: string[] }
  | { op: "setVariable"; behavior: string; variable: Variable } // Each "set" adds or changes.
  | { op: "setEvent"; behavior: string; event: EventDeclaration }
  | { op: "setMachine"; behavior: string; name: string; global: boolean; start: string | null }
  | { op: "setState"; behavior: string; machine: string; state: State } // Another parent moves it.
  | { op: "setRule"; behavior: string; machine: string; index: number; rule: RuleFields }
  | { op: "moveRule"; behavior: string; machine: string; index: number; to: number }
  | { op: "removeRule"; behavior: string; machine: string; index: number }
  | { op: "remove"; behavior: string; what: Declared; name: string; machine?: string }
  | { op: "rename"; behavior: string; what: Declared; name: string; machine?: string; to: string };

export type Declared = "variable" | "event" | "machine" | "state";

export interface Edited {
  text: string;
  view: View;
  created: string[]; // The ids of new nodes.
  others: Record<string, string>; // The new texts of other files that a rename has reached.
}
