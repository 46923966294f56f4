// What has just run, as keys that a node, a rule or a wire can look itself up by.
import type { End, GraphId } from "../api/document";
import type { Ran } from "../api/run";

const glowMilliseconds = 600;

export const nodeKey = (graph: GraphId, node: string) => JSON.stringify([graph, node]);

export const wireKey = (graph: GraphId, from: End, toNode: string) =>
  JSON.stringify([graph, from.node, from.port, toNode]);

export const ruleNode = (machine: string, index: number) => `transitions.${machine}[${String(index)}]`;

export function ruleOfNode(node: string): { machine: string; index: number } | null {
  const [, machine, index] = /^transitions\.(.*)\[(\d+)\]$/.exec(node) ?? [];
  return machine === undefined ? null : { machine, index: Number(index) };
}

// Keeps each key lit for long enough to be seen.
export class Afterglow {
  private readonly litAt = new Map<string, number>();

  add(ran: Ran[], now: number) {
    for (const { graph, node, from } of ran) {
      this.litAt.set(nodeKey(graph, node), now);
      if (from) this.litAt.set(wireKey(graph, from, node), now);
    }
  }

  fade(now: number) {
    for (const [key, at] of this.litAt) if (now - at > glowMilliseconds) this.litAt.delete(key);
  }

  clear() {
    this.litAt.clear();
  }

  // Gives `before` itself if nothing has changed, so that nothing is drawn again.
  keys(before: ReadonlySet<string>): ReadonlySet<string> {
    const same = before.size === this.litAt.size && [...before].every((key) => this.litAt.has(key));
    return same ? before : new Set(this.litAt.keys());
  }
}
