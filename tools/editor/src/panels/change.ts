// Edits to the declarations of the behavior that is shown.
import type { Behavior, Declared, Edit } from "../api/document";
import { useEditor } from "../app/store";
import { ruleNode, ruleOfNode } from "../run/lit";
import { useRun } from "../run/store";

export const shownBehavior = () => useEditor.getState().behavior;

export const shownName = () => shownBehavior()?.name ?? "";

// `edits` sees the behavior as the edits before it have left it, so that two quick changes do not undo each other.
export async function change(edits: (behavior: Behavior) => Edit[]): Promise<boolean> {
  const edited = await useEditor.getState().edit(() => {
    const behavior = shownBehavior();
    return behavior ? edits(behavior) : [];
  });
  return edited !== null;
}

// The edits that set something add or change, so adding needs this check.
export function requireNew(name: string, what: Declared, taken: { name: string }[]) {
  if (taken.some((other) => other.name === name)) throw new Error(`The ${what} "${name}" is there already.`);
}

export const remove = (what: Declared, name: string, machine?: string) =>
  change((behavior) => [{ op: "remove", behavior: behavior.name, what, name, machine }]);

export async function rename(what: Declared, name: string, to: string, machine?: string): Promise<boolean> {
  if (!(await change((behavior) => [{ op: "rename", behavior: behavior.name, what, name, machine, to }]))) return false;
  useRun.getState().moveBreakpoints((point) => {
    if ("node" in point) {
      const rule = what === "machine" && point.graph === shownName() ? ruleOfNode(point.node) : null;
      return rule?.machine === name ? { ...point, node: ruleNode(to, rule.index) } : point;
    }
    if (point.behavior !== null && point.behavior !== shownName()) return point;
    if (what === "machine" && point.machine === name) return { ...point, machine: to };
    return what === "state" && point.machine === machine && point.state === name ? { ...point, state: to } : point;
  });
  return true;
}
