// What the chart and its inspector do to a machine.
import type { Edit, Machine, RuleFields, State } from "../api/document";
import { change, remove, rename, requireNew, shownBehavior } from "../panels/change";
import { hasBreakpoint, useRun } from "../run/store";
import { ruleBreakpoint } from "./marks";
import { select, useChart } from "./selection";
import { stateNamed } from "./states";

// What every edit to a machine's states and rules says.
interface Where {
  behavior: string;
  machine: string;
}

const changeMachine = (name: string, edits: (machine: Machine, where: Where) => Edit[]) =>
  change((behavior) => {
    const machine = behavior.machines.find((other) => other.name === name);
    return machine ? edits(machine, { behavior: behavior.name, machine: name }) : [];
  });

export async function addMachine(name: string) {
  const added = await change((behavior) => {
    requireNew(name, "machine", behavior.machines);
    return [{ op: "setMachine", behavior: behavior.name, name, global: false, start: null }];
  });
  if (added) useChart.setState({ machine: name, selection: null });
  return added;
}

export async function renameMachine(name: string, to: string) {
  if (await rename("machine", name, to)) useChart.setState({ machine: to });
}

export const setMachine = (name: string, fields: Partial<Pick<Machine, "global" | "start">>) =>
  changeMachine(name, ({ global, start }, { behavior }) => [
    { op: "setMachine", behavior, name, global, start, ...fields },
  ]);

export const setState = (machineName: string, name: string, fields: Partial<State>) =>
  changeMachine(machineName, (machine, where) => {
    const state = stateNamed(machine, name);
    return state ? [{ op: "setState", ...where, state: { ...state, ...fields } }] : [];
  });

export const makeStart = (machine: string, { name, parent }: State) =>
  parent === null ? setMachine(machine, { start: name }) : setState(machine, parent, { start: name });

export async function addState(machineName: string, name: string, parent: string | null) {
  const added = await changeMachine(machineName, (machine, where) => {
    requireNew(name, "state", machine.states);
    return [{ op: "setState", ...where, state: { name, parent, start: null, history: "none", hasRegions: false } }];
  });
  if (added) select({ state: name });
  return added;
}

export async function renameState(machine: string, name: string, to: string) {
  if (await rename("state", name, to, machine)) select({ state: to });
}

export async function removeState(machine: string, name: string) {
  if (await remove("state", name, machine)) select(null);
}

export async function addRule(machineName: string, from: string[], to: string) {
  const added = await changeMachine(machineName, (machine, where) => [
    { op: "setRule", ...where, index: machine.rules.length, rule: { from, except: [], to } },
  ]);
  const rules = shownBehavior()?.machines.find(({ name }) => name === machineName)?.rules;
  if (added && rules) select({ rule: rules.length - 1 });
}

export const setRule = (machineName: string, index: number, fields: Partial<RuleFields>) =>
  changeMachine(machineName, (machine, where) => {
    const present = machine.rules[index];
    if (!present) return [];
    const rule = { ...present, ...fields, label: undefined };
    return [{ op: "setRule", ...where, index, rule }];
  });

// A rule is known by its place, so its breakpoint has to move with it. `order` rearranges the old places.
async function reorderRules(name: string, edit: (where: Where) => Edit, order: (places: number[]) => number[]) {
  let places: number[] = [];
  const changed = await changeMachine(name, (machine, where) => {
    places = [...machine.rules.keys()];
    return [edit(where)];
  });
  if (!changed) return false;
  const { breakpoints, setBreakpoints } = useRun.getState();
  const old = places.map((place) => ruleBreakpoint(name, place));
  if (!old.some((point) => hasBreakpoint(breakpoints, point))) return true;
  const moved = order(places).flatMap((place, index) =>
    hasBreakpoint(breakpoints, ruleBreakpoint(name, place)) ? [ruleBreakpoint(name, index)] : [],
  );
  setBreakpoints([...breakpoints.filter((point) => !hasBreakpoint(old, point)), ...moved]);
  return true;
}

export async function moveRule(machine: string, index: number, to: number) {
  const order = (places: number[]) => places.toSpliced(index, 1).toSpliced(to, 0, index);
  if (await reorderRules(machine, (where) => ({ op: "moveRule", ...where, index, to }), order)) select({ rule: to });
}

export async function removeRule(machine: string, index: number) {
  const order = (places: number[]) => places.toSpliced(index, 1);
  if (await reorderRules(machine, (where) => ({ op: "removeRule", ...where, index }), order)) select(null);
}
