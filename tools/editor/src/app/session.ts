// Starts the page, and keeps unsaved work in the browser's storage so that a reload loses none.
import { isChanged, useEditor, type OpenFile } from "./store";

const refreshMilliseconds = 2000;

// Storage may be full or forbidden.
function tryStorage(access: () => void): boolean {
  try {
    access();
    return true;
  } catch {
    return false;
  }
}

function restoreDrafts(prefix: string) {
  const files: Record<string, OpenFile> = {};
  tryStorage(() => {
    for (const [key, value] of Object.entries<string>(localStorage)) {
      if (key.startsWith(prefix)) files[key.slice(prefix.length)] = JSON.parse(value) as OpenFile;
    }
  });
  useEditor.setState({ files });
  if (Object.keys(files).length > 0) useEditor.getState().notify("Your unsaved edits are back.");
}

function keepDrafts(prefix: string) {
  useEditor.subscribe(({ files, notify }, before) => {
    if (files === before.files) return;
    for (const [path, file] of Object.entries(files)) {
      const earlier = before.files[path];
      if (file === earlier) continue;
      if (!isChanged(file)) {
        if (earlier && isChanged(earlier)) tryStorage(() => localStorage.removeItem(prefix + path));
      } else if (!tryStorage(() => localStorage.setItem(prefix + path, JSON.stringify(file)))) {
        notify("The browser has no room for unsaved edits. Save before you reload the page.", true);
      }
    }
  });
}

// The address names what is shown, for a reload to come back to.
function keepAddress() {
  useEditor.subscribe(({ path, graph }, before) => {
    if (path === before.path && graph?.id === before.graph?.id) return;
    history.replaceState(null, "", `#${new URLSearchParams({ file: path, ...(graph && { graph: graph.id }) })}`);
    document.title = `${path} – Etho`;
  });
}

let hasBegun = false;

async function refresh() {
  await useEditor.getState().refresh();
  const { workspace, show } = useEditor.getState();
  if (hasBegun || !workspace) return;
  hasBegun = true;
  const prefix = `etho draft ${JSON.stringify(workspace.name)} `;
  restoreDrafts(prefix);
  keepDrafts(prefix);
  keepAddress();
  const address = new URLSearchParams(location.hash.slice(1));
  const path = address.get("file") ?? workspace.first ?? workspace.files[0]?.path;
  if (path) await show(path, address.get("graph") ?? undefined);
}

export async function startSession() {
  addEventListener("beforeunload", (event) => {
    if (Object.keys(useEditor.getState().drafts()).length > 0) event.preventDefault();
  });
  addEventListener("focus", () => void refresh());
  for (;;) {
    if (!document.hidden || !hasBegun) await refresh();
    await new Promise((resolve) => setTimeout(resolve, refreshMilliseconds));
  }
}

export function applyTheme() {
  tryStorage(() => {
    const theme = localStorage.getItem("etho theme");
    if (theme) document.documentElement.dataset.theme = theme;
  });
}

export function toggleTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const theme = (dataset.theme ?? system) === "dark" ? "light" : "dark";
  dataset.theme = theme;
  tryStorage(() => localStorage.setItem("etho theme", theme === system ? "" : theme));
}
