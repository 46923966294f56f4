// The run as the page knows it. An answer leaves the parts that have not changed as they are, so that a component
// which selects one is not drawn again at each poll.
import { create } from "zustand";
import { api, ServerLost } from "../api/client";
import type { Breakpoint, Command, RunState } from "../api/run";
import { useEditor } from "../app/store";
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
  reloadedAt: number | null; // The tick of the last reload that changed the run.
  failure: string | null; // Why the last command was refused.

  send(command?: Command): Promise<boolean>; // With no command, it only asks for news. False if it is refused.
  setWatch(instance: string | null): void;
  setBreakpoints(breakpoints: Breakpoint[]): void;
  toggleBreakpoint(breakpoint: Breakpoint): void;
  moveBreakpoints(move: (breakpoint: Breakpoint) => Breakpoint): void; // After a rename.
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

// The press may have ended the run, and then it is no news that the release is refused.
const isRelease = (command?: Command) => command?.op === "key" && !command.down;

const appended = <Item>(items: Item[], more: Item[], most: number) =>
  more.length === 0 ? items : [...items, ...more].slice(-most);

export const useRun = create<Run>((set, get) => {
  const afterglow = new Afterglow();
  let queue: Promise<unknown> = Promise.resolve();
  let logged = 0;
  let answeredWatch: string | null = null;

  function take(answer: RunState, isWhole: boolean) {
    const before = get();
    // While the run stands still, what ran last stays lit.
    const moved = answer.ran.length > 0 || answer.tick !== before.state.tick;
    if (isWhole || answer.status === "none" || (moved && before.state.status !== "playing")) afterglow.clear();
    afterglow.add(answer.ran, performance.now());
    if (answer.status === "playing") afterglow.fade(performance.now());
    const machines = [...answer.globals.machines, ...(answer.watched?.machines ?? [])];
    const lines = answer.log.map((line) => ({ ...line, serial: logged++ }));
    set({
      state: keepEqualParts(before.state, answer),
      log: appended(isWhole ? [] : before.log, lines, mostLogLines),
      moves: appended(isWhole ? [] : before.moves, answer.moves, mostMoves),
      lit: afterglow.keys(before.lit),
      activeStates: keepEqualParts(before.activeStates, Object.fromEntries(machines.map((m) => [m.name, m.active]))),
    });
  }

  async function ask(command?: Command): Promise<boolean> {
    const { state, watch } = get();
    try {
      const news = await api.run({ command, since: state.cursor, watch });
      const isAnew = news.generation !== state.generation;
      // In a crowd, the moves of instances that are not watched may have been left out.
      const isWhole = isAnew || watch !== answeredWatch;
      const whole = isWhole && state.cursor !== 0 ? await api.run({ since: 0, watch }) : news;
      answeredWatch = watch;
      if (command?.op === "scrub") afterglow.clear();
      take({ ...whole, ran: news.ran }, isWhole);
      if (command) set({ failure: null });
      if (command?.op === "reload") set({ reloadedAt: isAnew ? news.tick : null });
      else if (isAnew || news.status === "none") set({ reloadedAt: null });
      return true;
    } catch (error) {
      if (error instanceof ServerLost) useEditor.setState({ serverLost: true });
      else if (!isRelease(command)) set({ failure: error instanceof Error ? error.message : String(error) });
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
    reloadedAt: null,
    failure: null,

    // One at a time, since each answer gives the cursor for the next.
    send(command) {
      const answered = queue.then(() => ask(command));
      queue = answered;
      return answered;
    },

    setWatch(watch) {
      if (watch === get().watch) return;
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

    moveBreakpoints(move) {
      const { breakpoints } = get();
      const moved = breakpoints.map(move);
      if (moved.every((point, index) => point === breakpoints[index])) return;
      // One that a removed node has left behind may have the new name already.
      get().setBreakpoints([...new Map(moved.map((point) => [breakpointKey(point), point])).values()]);
    },
  };
});
