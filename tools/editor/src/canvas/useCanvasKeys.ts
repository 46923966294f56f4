// The keys and the clipboard, while the canvas has the focus.
import { useReactFlow } from "@xyflow/react";
import { useEffect, type KeyboardEvent, type RefObject } from "react";
import type { Point } from "../api/document";
import { chordOf, isTyping } from "../app/keys";
import * as actions from "./actions";
import { openOverlay, select, selectedNodes, useCanvas } from "./store";

const step = 10;

interface Surroundings {
  element: RefObject<HTMLElement | null>;
  pointer(): Point;
  fit(): void;
}

export function useCanvasKeys({ element, pointer, fit }: Surroundings) {
  const flow = useReactFlow();

  useEffect(() => {
    const paste = (event: ClipboardEvent) => {
      if (isTyping(event) || !element.current?.contains(document.activeElement)) return;
      event.preventDefault();
      void actions.paste(event.clipboardData?.getData("text/plain") ?? "", flow.screenToFlowPosition(pointer()));
    };
    document.addEventListener("paste", paste);
    return () => document.removeEventListener("paste", paste);
  }, [element, flow, pointer]);

  function ask(kind: "rename" | "comment") {
    const [node] = selectedNodes();
    if (!node || node.data.node.kind === "rule") return;
    openOverlay({ kind, node: node.id, at: flow.flowToScreenPosition(node.position) });
  }

  // The arrows move the selected nodes or, with none, the view.
  function nudge(x: number, y: number) {
    const viewport = flow.getViewport();
    if (selectedNodes().length === 0) {
      return flow.setViewport({ ...viewport, x: viewport.x - 6 * x, y: viewport.y - 6 * y });
    }
    const nodes = useCanvas
      .getState()
      .nodes.map((n) => (n.selected ? { ...n, position: { x: n.position.x + x, y: n.position.y + y } } : n));
    useCanvas.setState({ nodes });
    return actions.move(selectedNodes());
  }

  const palette = () => openOverlay({ kind: "palette", at: pointer() });
  const commands = new Map<string, () => unknown>([
    [" ", palette],
    ["tab", palette],
    ["delete", actions.removeSelected],
    ["backspace", actions.removeSelected],
    ["escape", () => (useCanvas.getState().overlay ? openOverlay(null) : select(() => false))],
    ["ctrl+a", () => select(() => true)],
    ["ctrl+c", actions.copy],
    ["ctrl+x", actions.cut],
    ["ctrl+d", actions.duplicate],
    ["f", fit],
    ["l", actions.arrange],
    ["c", () => ask("comment")],
    ["f2", () => ask("rename")],
    ["f9", actions.toggleBreakpoints],
    ["enter", () => element.current?.querySelector<HTMLElement>(".selected .value")?.focus()],
    ["arrowleft", () => nudge(-step, 0)],
    ["arrowright", () => nudge(step, 0)],
    ["arrowup", () => nudge(0, -step)],
    ["arrowdown", () => nudge(0, step)],
  ]);

  return (event: KeyboardEvent) => {
    const chord = chordOf(event);
    const isForControl = event.target !== element.current && [" ", "tab", "enter"].includes(chord);
    const command = commands.get(chord);
    if (!command || isForControl || isTyping(event)) return;
    event.preventDefault();
    command();
  };
}
