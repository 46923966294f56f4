// The run that the page plays or, if a game serves it, is attached to.
//
//   POST /api/run { command?: Command, since: number, watch: string | null } -> RunState
//
// The page asks about ten times a second while there is a run. `since` is the last `cursor` that it has had, or 0, and
// `watch` the instance to look at.
import type { Draft, GraphId, Problem } from "./document";

export type Command =
  | ({ op: "start"; paused: boolean } & Draft) // A scene, or one instance of a behavior. In a game, it attaches.
  | { op: "stop" } // In a game, it detaches.
  | { op: "play" | "pause" | "stepTick" | "stepNode" }
  | { op: "key"; key: string; down: boolean }
  | { op: "send"; event: string; to: string | null; with: Record<string, string> } // Values are JSON.
  | { op: "set"; instance: string | null; variable: string; value: string }
  | { op: "setState"; instance: string | null; machine: string; state: string }
  | { op: "finish"; token: string } // Completes a pending call of a host's node that has no host.
  | { op: "breakpoints"; breakpoints: Breakpoint[] } // All of them. They may be set before a start.
  | { op: "scrub"; tick: number } // Pauses there. To go on from there drops what came after.
  | { op: "reload"; drafts: Record<string, string> } // The texts of all files with unsaved edits.
  | { op: "saveScenario"; path: string }; // Never over another file.

export type Breakpoint = { graph: GraphId; node: string } | { behavior: string | null; machine: string; state: string }; // On entering it. A global machine has no behavior.

export interface RunState {
  status: "none" | "playing" | "paused" | "breakpoint" | "error";
  generation: number; // When it changes, the log and the moves that the page has are void.
  cursor: number;
  tick: number;
  seconds: number;
  earliestTick: number; // That can be scrubbed to.
  latestTick: number;
  canRewind: boolean; // False in a game, where scrubbing only shows the states of then.
  at: { graph: GraphId; node: string; instance: string; file: string } | null; // The node about to run, or that failed.
  entered?: { instance: string | null; machine: string; state: string }; // At a breakpoint on a state, which has no `at`.
  problems: Problem[]; // Of a start or a reload that failed, or the run's error.
  report: string[]; // Of the last reload.
  instances: { name: string; behavior: string; file: string }[]; // The first few hundred.
  instanceCount: number;
  keys: string[]; // Those that the graphs name.
  events: { name: string; parameters: { name: string; type: string }[] }[];
  pending: { token: string; instance: string; node: string }[];
  globals: Watched;
  watched: (Watched & { name: string; behavior: string }) | null;
  log: { tick: number; line: string }[]; // Like `moves` and `ran`, only what is new since the cursor.
  moves: { tick: number; seconds: number; instance: string | null; machine: string; from: string; to: string }[];
  ran: Ran[]; // By the watched instance or, with none, by any.
}

export interface Watched {
  variables: { name: string; type: string; value: string }[]; // As JSON.
  machines: { name: string; active: string[] }[];
}

// A node or a rule that ran and, if a wire led there, that wire's other end.
export interface Ran {
  graph: GraphId;
  node: string;
  from?: { node: string; port: string };
}
