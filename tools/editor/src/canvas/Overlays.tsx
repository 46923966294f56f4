// Whatever is open over the canvas: the palette, a node's menu, or a field.
import { useReactFlow } from "@xyflow/react";
import { Popover } from "../app/Popover";
import { Prompt } from "../app/Prompt";
import { Palette } from "../palette/Palette";
import * as actions from "./actions";
import { InputEditor } from "./InputEditor";
import { headerHeight } from "./shape";
import { addSpareOutput, openOverlay, useCanvas, type Overlay } from "./store";
import type { GraphNode, Point } from "../api/document";

const usualWidth = 200;

function NodeMenu({ at, node, onClose }: { at: Point; node: GraphNode; onClose(): void }) {
  const { id, kind } = node;
  const items: [string, string, boolean, () => unknown][] = [
    ["Rename", "F2", kind !== "rule", () => openOverlay({ kind: "rename", node: id, at })],
    ["Comment", "C", kind !== "rule", () => openOverlay({ kind: "comment", node: id, at })],
    ["Toggle breakpoint", "F9", kind !== "pure", actions.toggleBreakpoints],
    ["Copy", "Ctrl C", kind !== "rule", actions.copy],
    ["Duplicate", "Ctrl D", kind !== "rule", actions.duplicate],
    ["Cut its wires", "", true, () => actions.cutWires(({ from, to }) => from.node === id || to.node === id)],
    ["Delete", "Del", true, actions.removeSelected],
  ];
  return (
    <Popover at={at} label="Node" className="menu" onClose={onClose} onLeave={onClose}>
      {items.map(([label, keys, applies, run]) => (
        <button
          key={label}
          className="quiet"
          disabled={!applies}
          onClick={() => {
            onClose();
            run();
          }}
        >
          {label} <small>{keys}</small>
        </button>
      ))}
    </Popover>
  );
}

function OverlayView({ overlay, onClose }: { overlay: Overlay; onClose(): void }) {
  const flow = useReactFlow();
  const common = { at: overlay.at, onClose };
  if (overlay.kind === "palette") {
    const { x, y } = flow.screenToFlowPosition(overlay.at);
    const corner = { x: overlay.loose?.side === "input" ? x - usualWidth : x, y: y - headerHeight / 2 };
    return (
      <Palette
        {...common}
        loose={overlay.loose}
        onPick={(entry) => {
          if (useCanvas.getState().overlay !== overlay) return;
          onClose();
          void actions.addNode(entry, corner, overlay.loose);
        }}
      />
    );
  }
  const node = useCanvas.getState().nodes.find(({ id }) => id === overlay.node)?.data.node;
  if (!node) return null;
  switch (overlay.kind) {
    case "input":
      return <InputEditor {...common} node={node.id} port={overlay.port} />;
    case "menu":
      return <NodeMenu {...common} node={node} />;
    case "rename":
      return <Prompt {...common} label="Name" initial={node.id} onAnswer={(to) => void actions.rename(node.id, to)} />;
    case "comment": {
      const write = (comment: string) => void actions.setComment(node.id, comment);
      return <Prompt {...common} label="Comment" initial={node.comment} onAnswer={write} />;
    }
    case "output":
      return <Prompt {...common} label="Name of the output" onAnswer={(name) => addSpareOutput(node.id, name)} />;
  }
}

export function Overlays({ onClosed }: { onClosed(): void }) {
  const overlay = useCanvas((canvas) => canvas.overlay);
  if (!overlay) return null;
  function close() {
    // An edit may end after the next field has been opened.
    if (useCanvas.getState().overlay !== overlay) return;
    openOverlay(null);
    if (document.activeElement?.closest(".popover")) onClosed();
  }
  return <OverlayView key={JSON.stringify(overlay)} overlay={overlay} onClose={close} />;
}
