// The list of shortcuts, and the choice to make when a file has changed both here and on disk.
import { Fragment, useEffect, useRef, type ReactNode } from "react";
import { useEditor } from "./store";

function Dialog({ title, onClose, children }: { title: string; onClose(): void; children: ReactNode }) {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => element.current?.showModal(), []);
  return (
    <dialog ref={element} className="dialog" aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

const shortcuts = [
  ["Space, Tab, Right click", "Add a node"],
  ["Drag a pin", "Wire it, or add a node that fits"],
  ["Alt click", "Cut a wire, or a pin's wires"],
  ["Drag, Shift click, Ctrl A", "Select"],
  ["Right drag, Wheel", "Pan and zoom"],
  ["Arrows", "Move the selection, or the view"],
  ["Enter", "Go to the node's inputs"],
  ["F2, C", "Rename, comment"],
  ["Ctrl C, Ctrl X, Ctrl V", "Copy, cut, paste"],
  ["Ctrl D, Delete", "Duplicate, delete"],
  ["F, L", "Fit, arrange"],
  ["Ctrl Z, Ctrl Y", "Undo, redo"],
  ["Ctrl S", "Save every changed file"],
  ["F8, Shift F8", "Play or pause, stop"],
  ["F10, Shift F10", "Step a node, a tick"],
  ["F9", "Toggle a breakpoint"],
] as const;

export function ShortcutsDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="Shortcuts" onClose={onClose}>
      <dl className="shortcuts">
        {shortcuts.map(([keys, meaning]) => (
          <Fragment key={keys}>
            <dt>{meaning}</dt>
            <dd>
              {keys.split(", ").map((key) => (
                <kbd key={key}>{key}</kbd>
              ))}
            </dd>
          </Fragment>
        ))}
      </dl>
      <form method="dialog">
        <button>Close</button>
      </form>
    </Dialog>
  );
}

// The lines of one side that the other does not have.
function Side({ title, text, other }: { title: string; text: string; other: string }) {
  const shared = new Set(other.split("\n"));
  const lines = text.split("\n").flatMap((line, i) => (shared.has(line) ? [] : [`${i + 1}  ${line.trim()}`]));
  return (
    <section>
      <h3>{title}</h3>
      <pre>{lines.join("\n") || "No line of its own."}</pre>
    </section>
  );
}

export function ConflictDialog() {
  const conflict = useEditor((editor) => editor.conflicts[0]);
  const mine = useEditor((editor) => conflict && editor.files[conflict.path]?.text);
  if (!conflict || mine === undefined) return null;
  const { path, stored } = conflict;
  const { settle } = useEditor.getState();
  const postpone = () =>
    useEditor.setState(({ conflicts }) => ({ conflicts: conflicts.filter((c) => c !== conflict) }));
  return (
    <Dialog key={`${path} ${stored.version}`} title={`${path} has changed on disk`} onClose={postpone}>
      <p>Your edits to it are not saved yet. Whichever you choose, Undo brings back the other.</p>
      <div className="sides">
        <Side title="Only in yours" text={mine} other={stored.text} />
        <Side title={stored.version === null ? "Deleted on disk" : "Only on disk"} text={stored.text} other={mine} />
      </div>
      <form method="dialog">
        <button>Decide later</button>
        <button type="button" onClick={() => void settle(path, "disk")}>
          Take the one on disk
        </button>
        <button type="button" className="primary" onClick={() => void settle(path, "mine")}>
          Save mine over it
        </button>
      </form>
    </Dialog>
  );
}
