// The open files and what is shown of them. Whatever asks the server waits its turn, so edits apply in order.
import { create } from "zustand";
import { api, Conflict, ServerLost } from "../api/client";
import type { Behavior, Draft, Edit, Edited, Graph, GraphId, Stored, View, Workspace } from "../api/document";

export type Tab = "graph" | "chart" | "text";

export interface OpenFile {
  text: string;
  stored: Stored; // What the text started from.
}

// One change that can be undone. A rename may reach several files.
interface Step {
  path: string;
  graph: GraphId | undefined;
  before: Record<string, string>;
  after: Record<string, string>;
  typedAt?: number; // What is typed without a pause is one step.
}

export interface Editor {
  workspace: Workspace | null;
  files: Record<string, OpenFile>;
  path: string; // "" until a file is shown.
  text: string;
  view: View | null;
  behavior: Behavior | null;
  graph: Graph | null;
  tab: Tab;
  target: { node?: string; line?: number; column?: number } | null; // To bring into sight.
  past: Step[];
  future: Step[];
  conflicts: { path: string; stored: Stored }[];
  notice: { text: string; isError: boolean } | null;
  serverLost: boolean;

  draft(): Draft;
  drafts(): Record<string, string>; // The texts of all files with unsaved edits.
  // Gives null, and tells the user why, if the edits are refused. A function is called when its turn has come.
  edit(edits: Edit[] | (() => Edit[])): Promise<Edited | null>;
  show(path: string, graph?: GraphId, node?: string): Promise<void>;
  setTab(tab: Tab): void;
  setText(path: string, text: string): Promise<void>;
  discard(path: string): Promise<void>; // Goes back to what is on disk.
  undo(): Promise<void>;
  redo(): Promise<void>;
  save(): Promise<void>; // Every file with unsaved edits.
  settle(path: string, keep: "mine" | "disk"): Promise<void>; // A conflict. Undo brings back the side that lost.
  refresh(): Promise<void>; // Reads the list of files again, and any file that has no unsaved edits.
  notify(text: string, isError?: boolean): void;
}

const undoLimit = 200;
const typingPause = 1000;

export const isChanged = (file: OpenFile) => file.text !== file.stored.text;

let queue: Promise<unknown> = Promise.resolve();

// Runs a task after those before it. If it fails, the user is told and it gives null.
export function inTurn<Result>(task: () => Promise<Result>): Promise<Result | null> {
  const result = queue.then(task).catch((error: unknown) => {
    if (error instanceof ServerLost) useEditor.setState({ serverLost: true });
    else useEditor.getState().notify(error instanceof Error ? error.message : String(error), true);
    return null;
  });
  queue = result;
  return result;
}

export const useEditor = create<Editor>((set, get) => {
  let textsSet = 0;

  const putFile = (path: string, file: OpenFile) => set({ files: { ...get().files, [path]: file } });

  async function load(path: string): Promise<OpenFile> {
    const open = get().files[path];
    if (open) return open;
    const stored = await api.open(path);
    const file = { text: stored.text, stored };
    putFile(path, file);
    return file;
  }

  function draftOf(path: string): Draft {
    const others = Object.entries(get().drafts()).filter(([other]) => other !== path);
    return { path, text: get().files[path]?.text ?? "", others: Object.fromEntries(others) };
  }

  function present(path: string, view: View, wanted = path === get().path ? get().graph?.id : undefined) {
    const behavior = view.behaviors.find((b) => b.graphs.some((g) => g.id === wanted)) ?? view.behaviors[0] ?? null;
    const graph = behavior?.graphs.find((g) => g.id === wanted) ?? behavior?.graphs[0] ?? null;
    const text = get().files[path]?.text ?? "";
    const tab = behavior ? (path === get().path ? get().tab : "graph") : "text";
    set({ path, text, view, behavior, graph, tab });
  }

  const review = async (path: string, graph?: GraphId) => present(path, await api.view(draftOf(path)), graph);

  function putTexts(texts: Record<string, string>) {
    const files = { ...get().files };
    for (const [path, text] of Object.entries(texts)) if (files[path]) files[path] = { ...files[path], text };
    set({ files, text: files[get().path]?.text ?? "" });
  }

  async function change(path: string, after: Record<string, string>, typedAt?: number) {
    const before: Record<string, string> = {};
    for (const other of Object.keys(after)) before[other] = (await load(other)).text;
    if (Object.keys(after).every((other) => after[other] === before[other])) return;
    const past = get().past.slice(1 - undoLimit);
    const last = past.at(-1);
    const continues = last?.path === path && typedAt && last.typedAt && typedAt - last.typedAt < typingPause;
    if (continues) past[past.length - 1] = { ...last, after, typedAt };
    else past.push({ path, graph: get().graph?.id, before, after, typedAt });
    set({ past, future: [] });
    putTexts(after);
  }

  async function travel(from: "past" | "future", to: "past" | "future") {
    const step = get()[from].at(-1);
    if (!step) return;
    set({ [from]: get()[from].slice(0, -1), [to]: [...get()[to], step] });
    putTexts(from === "past" ? step.before : step.after);
    await review(step.path, step.graph);
  }

  async function saveFile(path: string, text: string, version: string | null) {
    try {
      const stored = await api.save(path, text, version);
      putFile(path, { text: stored.text, stored });
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      set({ conflicts: [...get().conflicts.filter((c) => c.path !== path), { path, stored: error.stored }] });
    }
  }

  // Takes what is on disk as a step of its own, so that undo never drops it unseen.
  async function adopt(path: string, stored: Stored) {
    await change(path, { [path]: stored.text });
    putFile(path, { text: stored.text, stored });
  }

  async function listFiles() {
    const workspace = await api.workspace();
    if (JSON.stringify(workspace) !== JSON.stringify(get().workspace)) set({ workspace });
    if (get().serverLost) set({ serverLost: false });
  }

  const act = async (task: () => Promise<void>) => void (await inTurn(task));

  return {
    workspace: null,
    files: {},
    path: "",
    text: "",
    view: null,
    behavior: null,
    graph: null,
    tab: "graph",
    target: null,
    past: [],
    future: [],
    conflicts: [],
    notice: null,
    serverLost: false,

    draft: () => draftOf(get().path),
    drafts: () =>
      Object.fromEntries(Object.entries(get().files).flatMap(([path, f]) => (isChanged(f) ? [[path, f.text]] : []))),

    edit(edits) {
      const { path } = get();
      return inTurn(async () => {
        const edited = await api.edit(draftOf(path), typeof edits === "function" ? edits() : edits);
        await change(path, { ...edited.others, [path]: edited.text });
        if (path === get().path) present(path, edited.view);
        return edited;
      });
    },

    show: (path, graph, node) =>
      act(async () => {
        await load(path);
        const { view } = get();
        if (view && path === get().path) present(path, view, graph);
        else await review(path, graph);
        set({ target: node === undefined ? null : { node }, ...(graph !== undefined && { tab: "graph" }) });
      }),

    setTab: (tab) => set({ tab, target: null }),

    setText(path, text) {
      const turn = ++textsSet;
      return act(async () => {
        await change(path, { [path]: text }, Date.now());
        if (turn === textsSet) await review(get().path);
      });
    },

    discard: (path) =>
      act(async () => {
        await adopt(path, await api.open(path));
        await review(get().path);
      }),

    undo: () => act(() => travel("past", "future")),
    redo: () => act(() => travel("future", "past")),

    save: () =>
      act(async () => {
        const changed = Object.entries(get().files).filter(([, file]) => isChanged(file));
        for (const [path, file] of changed) await saveFile(path, file.text, file.stored.version);
        await listFiles();
        if (changed.length > 0) await review(get().path);
        if (get().conflicts.length > 0) return;
        get().notify(changed.length > 0 ? `Saved ${changed.map(([path]) => path).join(", ")}` : "Nothing to save");
      }),

    settle: (path, keep) =>
      act(async () => {
        const conflict = get().conflicts.find((c) => c.path === path);
        if (!conflict) return;
        const mine = (await load(path)).text;
        set({ conflicts: get().conflicts.filter((c) => c !== conflict) });
        await adopt(path, conflict.stored);
        if (keep === "mine") {
          await change(path, { [path]: mine });
          await saveFile(path, mine, conflict.stored.version);
        }
        await review(get().path);
      }),

    refresh: () =>
      act(async () => {
        const wasLost = get().serverLost;
        await listFiles();
        const { path: shown, view } = get();
        let isStale = shown !== "" && wasLost;
        for (const path of shown ? [shown, ...(view?.uses ?? [])] : []) {
          // A file that it uses may be one that the server will not open.
          const stored = await api.open(path).catch(() => null);
          const file = get().files[path];
          if (stored && !file) putFile(path, { text: stored.text, stored });
          if (!stored || !file || isChanged(file) || stored.version === file.stored.version) continue;
          await adopt(path, stored);
          isStale = true;
        }
        if (isStale) await review(shown);
      }),

    notify: (text, isError = false) => set({ notice: { text, isError } }),
  };
});
