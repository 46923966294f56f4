// What the page does by itself while there is a run: it polls, reloads what is edited and follows breakpoints.
import { useEffect } from "react";
import { api } from "../api/client";
import type { Draft } from "../api/document";
import type { RunState } from "../api/run";
import { type Editor, inTurn, useEditor } from "../app/store";
import { showInChart } from "../chart/selection";
import { shownBehavior } from "../panels/change";
import { ruleOfNode } from "./lit";
import { useRun } from "./store";

const pollMilliseconds = 100;
const reloadMilliseconds = 200;

export async function draftOf(path: string): Promise<Draft> {
  const editor = useEditor.getState();
  const { [path]: changed, ...others } = editor.drafts();
  return { path, text: changed ?? (await api.open(path)).text, others };
}

export async function start(path: string, paused: boolean) {
  const draft = await inTurn(() => draftOf(path));
  if (draft) await useRun.getState().send({ op: "start", paused, ...draft });
}

function usePolling(isRunning: boolean) {
  useEffect(() => {
    if (!isRunning) return;
    let stopped = false;
    void (async () => {
      while (!stopped) {
        const answered = await useRun.getState().send();
        await new Promise((resolve) => setTimeout(resolve, answered ? pollMilliseconds : 10 * pollMilliseconds));
      }
    })();
    return () => void (stopped = true);
  }, [isRunning]);
}

// Opening a file, or saving one, is no change.
const hasEdits = (now: Editor, before: Editor) =>
  now.files !== before.files &&
  Object.entries(now.files).some(([path, { text }]) => text !== (before.files[path]?.text ?? text));

function useHotReload(isRunning: boolean) {
  useEffect(() => {
    if (!isRunning) return;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const reload = () => void useRun.getState().send({ op: "reload", drafts: useEditor.getState().drafts() });
    // A game knows nothing of the edits, saved or not, that were made while the page was not attached.
    const { workspace, drafts, past, future } = useEditor.getState();
    if (workspace?.attached && Object.keys(drafts()).length + past.length + future.length > 0) reload();
    const unsubscribe = useEditor.subscribe((now, before) => {
      if (!hasEdits(now, before)) return;
      clearTimeout(timer);
      timer = setTimeout(reload, reloadMilliseconds);
    });
    return () => {
      clearTimeout(timer);
      unsubscribe();
    };
  }, [isRunning]);
}

// Looks at an instance of the behavior that is shown, unless the user has since picked another.
function useInstanceOfShown() {
  const behavior = useEditor((editor) => editor.behavior?.name);
  const fitting = useRun(
    ({ state }) => (state.instances.find((i) => i.behavior === behavior) ?? state.instances[0])?.name,
  );
  useEffect(() => {
    const { state, watch, setWatch } = useRun.getState();
    const watched = state.instances.find(({ name }) => name === watch);
    const isAtBreakpoint = watch !== null && (state.at ?? state.entered)?.instance === watch;
    if (fitting !== undefined && watched?.behavior !== behavior && !isAtBreakpoint) setWatch(fitting);
  }, [behavior, fitting]);
}

async function showEntered({ instance, machine, state }: NonNullable<RunState["entered"]>) {
  const { behavior, show } = useEditor.getState();
  const owner = useRun.getState().state.instances.find(({ name }) => name === instance);
  if (owner && owner.behavior !== behavior?.name) await show(owner.file, owner.behavior);
  if (shownBehavior()?.machines.some(({ name }) => name === machine)) showInChart(machine, { state });
}

// A rule is shown in the chart, unless the user is in a graph that has it as a node.
async function showNode({ file, graph, node }: NonNullable<RunState["at"]>) {
  const wasInChart = useEditor.getState().tab === "chart";
  await useEditor.getState().show(file, graph, node);
  if (!wasInChart && useEditor.getState().graph?.nodes.some(({ id }) => id === node)) return;
  const rule = ruleOfNode(node);
  const machine = shownBehavior()?.machines.find(({ name }) => name === rule?.machine);
  if (rule && machine?.rules[rule.index]) showInChart(machine.name, { rule: rule.index });
}

export async function showStop() {
  const { state, setWatch } = useRun.getState();
  const instance = (state.at ?? state.entered)?.instance;
  if (instance) setWatch(instance);
  if (state.at) await showNode(state.at);
  else if (state.entered) await showEntered(state.entered);
}

function useFollowStop() {
  const stop = useRun(({ state: { at, entered, tick } }) => (at ?? entered) && JSON.stringify([at, entered, tick]));
  useEffect(() => void showStop(), [stop]);
}

// The server may have a run from before the page was loaded, with breakpoints that the page no longer shows.
function useConnect() {
  const isReady = useEditor((editor) => editor.workspace !== null && editor.path !== "");
  useEffect(() => {
    if (!isReady) return;
    const { breakpoints, send } = useRun.getState();
    void send({ op: "breakpoints", breakpoints }).then(() => {
      const { workspace, path } = useEditor.getState();
      if (workspace?.attached && useRun.getState().state.status === "none") void start(path, false);
    });
  }, [isReady]);
}

export function useSession() {
  const isRunning = useRun((run) => run.state.status !== "none");
  useConnect();
  usePolling(isRunning);
  useHotReload(isRunning);
  useInstanceOfShown();
  useFollowStop();
}
