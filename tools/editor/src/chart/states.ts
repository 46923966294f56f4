// A machine's states as a tree.
import type { Machine, Rule, State } from "../api/document";

export const stateNamed = (machine: Machine, name: string | null | undefined) =>
  machine.states.find((state) => state.name === name);

export const childrenOf = (machine: Machine, parent: string | null) =>
  machine.states.filter((state) => state.parent === parent);

// For each state, the names from the outermost state around it down to its own.
export function pathsOf(machine: Machine): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  for (const { name, parent } of machine.states) paths.set(name, [...(paths.get(parent ?? "") ?? []), name]);
  return paths;
}

export const isRegion = (machine: Machine, state: State) => stateNamed(machine, state.parent)?.hasRegions ?? false;

export const isStart = (machine: Machine, state: State) =>
  (stateNamed(machine, state.parent) ?? machine).start === state.name;

// The states that a rule starts from, in words.
export function sourcesOf({ from, except }: Rule): string {
  return except.length > 0 ? `${from.join(", ") || "any"} but ${except.join(", ")}` : from.join(", ") || "any state";
}

// Those that `state` may be moved into.
export function possibleParents(machine: Machine, state: State): string[] {
  return [...pathsOf(machine)].filter(([, path]) => !path.includes(state.name)).map(([name]) => name);
}
