// The whole graph in small, with a frame for the part in sight. React Flow's own paints every node at each step of a
// pan; here only the frame moves.
import { useReactFlow, useViewport, useViewportStore } from "@xyflow/react";
import { useMemo, type PointerEvent } from "react";
import type { Point } from "../api/document";
import { boundsOf, type CanvasNode } from "./elements";

const [width, height, margin] = [128, 83, 7];

function Frame({ origin, scale }: { origin: Point; scale: number }) {
  const { x, y, zoom } = useViewport();
  const across = useViewportStore((viewport) => viewport.width);
  const down = useViewportStore((viewport) => viewport.height);
  const style = {
    width: (across / zoom) * scale,
    height: (down / zoom) * scale,
    translate: `${(-x / zoom - origin.x) * scale}px ${(-y / zoom - origin.y) * scale}px`,
  };
  return <div className="minimap-frame" style={style} />;
}

export function Minimap({ nodes }: { nodes: CanvasNode[] }) {
  const flow = useReactFlow();
  const bounds = boundsOf(nodes);
  const scale = Math.min((width - 2 * margin) / bounds.width, (height - 2 * margin) / bounds.height, 0.12);
  const origin = {
    x: bounds.x + (bounds.width - width / scale) / 2,
    y: bounds.y + (bounds.height - height / scale) / 2,
  };
  const paths = useMemo(() => {
    const byKind = new Map<string, string>();
    for (const { data } of nodes) {
      const { home, shape, node } = data;
      const box = `M${home.x},${home.y}h${shape.width}v${shape.height}h${-shape.width}z`;
      byKind.set(node.kind, (byKind.get(node.kind) ?? "") + box);
    }
    return [...byKind];
  }, [nodes]);

  function goTo({ currentTarget, clientX, clientY, pointerId, buttons, type }: PointerEvent) {
    if (buttons !== 1 || (type === "pointermove" && !currentTarget.hasPointerCapture(pointerId))) return;
    currentTarget.setPointerCapture(pointerId);
    const { x, y } = currentTarget.getBoundingClientRect();
    void flow.setCenter(origin.x + (clientX - x) / scale, origin.y + (clientY - y) / scale, { zoom: flow.getZoom() });
  }

  return (
    <div className="minimap" role="img" aria-label="Map of the graph" onPointerDown={goTo} onPointerMove={goTo}>
      <svg width={width} height={height} viewBox={`${origin.x} ${origin.y} ${width / scale} ${height / scale}`}>
        {paths.map(([kind, path]) => (
          <path key={kind} className={`kind-${kind}`} d={path} />
        ))}
      </svg>
      <Frame origin={origin} scale={scale} />
    </div>
  );
}
