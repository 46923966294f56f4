// The server's routes as functions.
import type { Draft, Edit, Edited, GraphId, Loose, PaletteEntry, Refusal, Stored, View, Workspace } from "./document";
import type { Command, RunState } from "./run";

const token = new URLSearchParams(location.search).get("token") ?? "";

// The server did not answer, or is no longer the one that gave the page its token.
export class ServerLost extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

// The file on disk is not the one that the page has read.
export class Conflict extends Error {
  constructor(readonly stored: Stored) {
    super("The file has changed on disk.");
  }
}

async function request<Answer>(route: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/${route}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  }).catch(() => null);
  if (!response || response.status === 401) throw new ServerLost();
  const answer: unknown = await response.json().catch(() => null);
  if (response.ok && answer) return answer as Answer;
  if (response.status === 409 && route === "save") throw new Conflict(answer as Stored);
  throw new Error((answer as Refusal | null)?.error ?? `The server answered with status ${response.status}.`);
}

export const api = {
  workspace: () => request<Workspace>("workspace"),
  open: (path: string) => request<Stored>("open", { path }),
  save: (path: string, text: string, version: string | null) => request<Stored>("save", { path, text, version }),
  view: (draft: Draft) => request<View>("view", draft),
  edit: (draft: Draft, edits: Edit[]) => request<Edited>("edit", { ...draft, edits }),
  palette: (draft: Draft, graph: GraphId, fitting?: Loose) =>
    request<PaletteEntry[]>("palette", { ...draft, graph, fitting }),
  copy: (draft: Draft, graph: GraphId, nodes: string[]) =>
    request<{ text: string }>("copy", { ...draft, graph, nodes }),
  run: (body: { command?: Command; since: number; watch: string | null }) => request<RunState>("run", body),
};
