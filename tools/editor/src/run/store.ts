// The run as the page knows it. An answer leaves the parts that have not changed as they are, so that a component
// which selects one is not drawn again at each poll.
import { create } from "zustand";
import { api } from "../api/client";
import type { Breakpoint, Command, RunState } from "../api/run";
import { Afterglow } from "./lit";

export type Move = RunState["moves"][number];
export type LogLine = RunState["log"][number] & { serial: number };

export interface Run {
  state: RunState;
  log: LogLine[];
  moves: Move[];
  watch: string | null;
  breakpoints: Breakpoint[];
  lit: ReadonlySet<string>; // Look up `nodeKey` and `wireKey` of lit.ts.
  activeStates: Record<string, string[]>; // By machine: the global ones, and those of the watched instance.
  failure: string | null; // Why the last command was refused.

  send(command?: Command): Promise<boolean>; // With no command, it only asks for news. False if it is refused.
  setWatch(instance: string | null): void;
  setBreakpoints(breakpoints: Breakpoint[]): void;
  toggleBreakpoint(breakpoint: Breakpoint): void;
}

const mostLogLines = 1000;
const mostMoves = 20_000;

const noRun: RunState = {
  status: "none",
  generation: 0,
  cursor: 0,
  tick: 0,
  seconds: 0,
  earliestTick: 0,
  latestTick: 0,
  canRewind: false,
  at: null,
  problems: [],
  report: [],
  instances: [],
  instanceCount: 0,
  keys: [],
  events: [],
  pending: [],
  globals: { variables: [], machines: [] },
  watched: null,
  log: [],
  moves: [],
  ran: [],
};

export const breakpointKey = (point: Breakpoint) =>
  JSON.stringify("node" in point ? [point.graph, point.node] : [point.behavior, point.machine, point.state]);

export const hasBreakpoint = (breakpoints: Breakpoint[], point: Breakpoint) =>
  breakpoints.some((other) => breakpointKey(other) === breakpointKey(point));

function keepEqualParts<Whole extends object>(before: Whole, after: Whole): Whole {
  const kept = { ...after };
  let same = Object.keys(before).length === Object.keys(after).length;
  for (const key of Object.keys(after) as (keyof Whole)[]) {
    if (JSON.stringify(before[key]) === JSON.stringify(after[key])) kept[key] = before[key];
    else same = false;
  }
  return same ? before : kept;
}

const appended = <Item>(items: Item[], more: Item[], most: number) =>
  more.length === 0 ? items : [...items, ...more].slice(-most);

export const useRun = create<Run>((set, get) => {
  const afterglow = new Afterglow();
  let queue: Promise<unknown> = Promise.resolve();
  let logged = 0;

  function take(answer: RunState, isFresh: boolean, command?: Command) {
    const before = get();
    // While the run stands still, what ran last stays lit.
    const moved = answer.ran.length > 0 || answer.tick !== before.state.tick;
    if (isFresh || answer.status === "none" || (moved && before.state.status !== "playing")) afterglow.clear();
    if (command?.op !== "scrub") afterglow.add(answer.ran, performance.now());
    if (answer.status === "playing") afterglow.fade(performance.now());
    const machines = [...answer.globals.machines, ...(answer.watched?.machines ?? [])];
    const lines = answer.log.map((line) => ({ ...line, serial: logged++ }));
    set({
      state: keepEqualParts(before.state, answer),
      log: appended(isFresh ? [] : before.log, lines, mostLogLines),
      moves: appended(isFresh ? [] : before.moves, answer.moves, mostMoves),
      lit: afterglow.keys(before.lit),
      activeStates: keepEqualParts(before.activeStates, Object.fromEntries(machines.map((m) => [m.name, m.active]))),
    });
  }

  async function ask(command?: Command): Promise<boolean> {
    const { state, watch } = get();
    try {
      let answer = await api.run({ command, since: state.cursor, watch });
      const isFresh = answer.generation !== state.generation;
      if (isFresh && state.cursor !== 0) answer = await api.run({ since: 0, watch });
      take(answer, isFresh, command);
      if (command) set({ failure: null });
      return true;
    } catch (error) {
      set({ failure: error instanceof Error ? error.message : String(error) });
      return false;
    }
  }

  return {
    state: noRun,
    log: [],
    moves: [],
    watch: null,
    breakpoints: [],
    lit: new Set(),
    activeStates: {},
    failure: null,

    // One at a time, since each answer gives the cursor for the next.
    send(command) {
      const answered = queue.then(() => ask(command));
      queue = answered;
      return answered;
    },

    setWatch(watch) {
      if (watch === get().watch) return;
      afterglow.clear();
      set({ watch });
      void get().send();
    },

    setBreakpoints(breakpoints) {
      set({ breakpoints });
      void get().send({ op: "breakpoints", breakpoints });
    },

    toggleBreakpoint(point) {
      const { breakpoints } = get();
      const others = breakpoints.filter((other) => breakpointKey(other) !== breakpointKey(point));
      get().setBreakpoints(others.length < breakpoints.length ? others : [...others, point]);
    },
  };
});
