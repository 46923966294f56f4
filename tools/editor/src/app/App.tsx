// The page's frame: the top bar, the side bar, the tabs and the drawer below them.
import { useEffect, useState } from "react";
import { Canvas } from "../canvas/Canvas";
import { StateChart } from "../chart/StateChart";
import { Declarations } from "../panels/Declarations";
import { RunBar } from "../run/RunBar";
import { ConflictDialog, ShortcutsDialog } from "./Dialogs";
import { Drawer } from "./Drawer";
import { FileList } from "./FileList";
import { Icon, IconButton, type IconName } from "./Icon";
import { chordOf, isTyping } from "./keys";
import { Notices } from "./Notices";
import { toggleTheme } from "./session";
import { isChanged, useEditor } from "./store";
import { TextTab } from "./TextTab";

const { save, undo, redo, show, setTab } = useEditor.getState();

// A field that is being typed in hands over its text first.
function saveAll() {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field.closest(".popover")) {
    document.body.dispatchEvent(new PointerEvent("pointerdown"));
  } else if (field instanceof HTMLInputElement) field.blur();
  void save();
}

function usePageKeys(showShortcuts: (isShown: boolean) => void) {
  useEffect(() => {
    const commands = new Map<string, () => unknown>([
      ["ctrl+s", saveAll],
      ["ctrl+z", undo],
      ["ctrl+shift+z", redo],
      ["ctrl+y", redo],
      ["shift+?", () => showShortcuts(true)],
      ["?", () => showShortcuts(true)],
    ]);
    const onKeyDown = (event: KeyboardEvent) => {
      const command = commands.get(chordOf(event));
      if (!command || event.defaultPrevented || (command !== saveAll && isTyping(event))) return;
      event.preventDefault();
      command();
    };
    addEventListener("keydown", onKeyDown);
    return () => removeEventListener("keydown", onKeyDown);
  }, [showShortcuts]);
}

function TopBar() {
  const [showsShortcuts, showShortcuts] = useState(false);
  const name = useEditor((editor) => editor.workspace?.name);
  const canUndo = useEditor((editor) => editor.past.length > 0);
  const canRedo = useEditor((editor) => editor.future.length > 0);
  const canSave = useEditor((editor) => Object.values(editor.files).some(isChanged));
  usePageKeys(showShortcuts);
  return (
    <header className="top-bar">
      <div className="brand">
        <span className="logo">
          <Icon name="behavior" />
        </span>
        <strong>Etho</strong>
        <span>{name}</span>
      </div>
      <div className="top-run">
        <RunBar />
      </div>
      <IconButton icon="undo" label="Undo" disabled={!canUndo} onClick={() => void undo()} />
      <IconButton icon="redo" label="Redo" disabled={!canRedo} onClick={() => void redo()} />
      <IconButton icon="theme" label="Switch the theme" onClick={toggleTheme} />
      <IconButton icon="keys" label="Shortcuts" onClick={() => showShortcuts(true)} />
      <button className={canSave ? "save primary" : "save"} disabled={!canSave} onClick={saveAll}>
        {canSave ? "Save" : "Saved"}
      </button>
      {showsShortcuts && <ShortcutsDialog onClose={() => showShortcuts(false)} />}
    </header>
  );
}

function Tabs() {
  const path = useEditor((editor) => editor.path);
  const view = useEditor((editor) => editor.view);
  const behavior = useEditor((editor) => editor.behavior);
  const shown = useEditor((editor) => editor.graph?.id);
  const tab = useEditor((editor) => editor.tab);
  const button = (key: string, icon: IconName, label: string, isCurrent: boolean, open: () => unknown) => (
    <button key={key} role="tab" aria-selected={isCurrent} onClick={open} onMouseDown={(e) => e.preventDefault()}>
      <Icon name={icon} />
      {label}
    </button>
  );
  return (
    <nav className="tabs" role="tablist" aria-label="Views">
      {view?.behaviors
        .flatMap(({ graphs }) => graphs)
        .map(({ id, function: name }) =>
          button(id, name ? "pure" : "behavior", name ?? id, tab === "graph" && id === shown, () => show(path, id)),
        )}
      {behavior && button(" chart", "chart", "State chart", tab === "chart", () => setTab("chart"))}
      {view && button(" text", "text", "Text", tab === "text", () => setTab("text"))}
      <span className="tabs-note" title={behavior?.comment}>
        {behavior?.comment}
      </span>
    </nav>
  );
}

function Stage() {
  const path = useEditor((editor) => editor.path);
  const tab = useEditor((editor) => editor.tab);
  const isEmpty = useEditor((editor) => editor.workspace?.files.length === 0);
  if (!path)
    return isEmpty && <p className="empty">This folder has no graphs yet. Press + beside Files to make one.</p>;
  if (tab === "text") return <TextTab key={path} />;
  return tab === "chart" ? <StateChart /> : <Canvas />;
}

export function App() {
  return (
    <div className="app">
      <TopBar />
      <aside className="side-bar">
        <FileList />
        <div className="side-declarations">
          <Declarations />
        </div>
      </aside>
      <main className="middle">
        <Tabs />
        <div className="stage">
          <Stage />
          <Notices />
        </div>
      </main>
      <Drawer />
      <ConflictDialog />
    </div>
  );
}
