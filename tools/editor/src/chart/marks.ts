// What the compiler and the run have to say of a machine's rules and states.
import type { Machine, Problem } from "../api/document";
import type { Breakpoint } from "../api/run";
import { useEditor } from "../app/store";
import { shownName } from "../panels/change";
import { nodeKey, ruleNode } from "../run/lit";
import { hasBreakpoint, useRun } from "../run/store";

export const stateBreakpoint = (machine: Machine, state: string): Breakpoint => ({
  behavior: machine.global ? null : shownName(),
  machine: machine.name,
  state,
});

export const ruleBreakpoint = (machine: string, index: number): Breakpoint => ({
  graph: shownName(),
  node: ruleNode(machine, index),
});

export const useBreaks = (point: Breakpoint) => useRun((run) => hasBreakpoint(run.breakpoints, point));

export function useRuleProblems(machine: string, index: number): Problem[] {
  const view = useEditor((editor) => editor.view);
  const path = useEditor((editor) => editor.path);
  const behavior = shownName();
  return (view?.problems ?? []).filter(
    ({ file, graph, rule }) =>
      file === path && (graph ?? behavior) === behavior && rule?.machine === machine && rule.index === index,
  );
}

export function useIsRuleLit(machine: string, index: number): boolean {
  const key = nodeKey(shownName(), ruleNode(machine, index));
  return useRun((run) => run.lit.has(key));
}

// Another behavior may have a local machine of the same name.
export function useIsActive(machine: Machine, state: string): boolean {
  const behavior = shownName();
  return useRun(
    (run) =>
      (machine.global || run.state.watched?.behavior === behavior) &&
      Object.hasOwn(run.activeStates, machine.name) &&
      (run.activeStates[machine.name]?.includes(state) ?? false),
  );
}
