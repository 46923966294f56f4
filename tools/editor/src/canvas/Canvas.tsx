// The node canvas of the current graph.
import {
  getViewportForBounds,
  Panel,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  useReactFlow,
  useReactFlowStoreApi,
  useViewport,
  type Connection,
  type ReactFlowProps,
  type Viewport,
} from "@xyflow/react";
import { useCallback, useEffect, useLayoutEffect, useRef, useState, type RefObject } from "react";
import { useShallow } from "zustand/react/shallow";
import type { Point } from "../api/document";
import { IconButton } from "../app/Icon";
import { useEditor } from "../app/store";
import * as actions from "./actions";
import { boundsOf, type CanvasEdge, type CanvasNode } from "./elements";
import { FarWires } from "./FarWires";
import { Minimap } from "./Minimap";
import { nodeTypes } from "./NodeView";
import { Overlays } from "./Overlays";
import { openOverlay, select, selectedNodes, useCanvas } from "./store";
import { useCanvasKeys } from "./useCanvasKeys";
import { edgeTypes, LooseWire } from "./WireView";
import "./canvas.css";

const minZoom = 0.04;
const farZoom = 0.36;
const viewports = new Map<string, Viewport>();

const screenPoint = (event: { clientX: number; clientY: number }) => ({ x: event.clientX, y: event.clientY });

function viewportFor(nodes: CanvasNode[], element: HTMLElement): Viewport {
  if (nodes.length === 0) return { x: 0, y: 0, zoom: 1 };
  return getViewportForBounds(boundsOf(nodes), element.clientWidth, element.clientHeight, minZoom, 1, "32px");
}

function noteViewport(viewport: Viewport) {
  const { key, isFar } = useCanvas.getState();
  viewports.set(key, viewport);
  if (isFar !== viewport.zoom < farZoom) useCanvas.setState({ isFar: !isFar });
}

// Exec goes to exec and data to data. Whether two types fit is for the core to say.
function isSameKind({ source, sourceHandle, target, targetHandle }: Connection | CanvasEdge) {
  const nodeOf = (id: string) => useCanvas.getState().nodes.find((node) => node.id === id)?.data.node;
  const from = nodeOf(source)?.outputs.find((port) => port.id === sourceHandle);
  const to = nodeOf(target)?.inputs.find((port) => port.id === targetHandle);
  return from?.type === "exec" ? to?.type === "exec" : to?.type !== "exec" && source !== target;
}

const settings: ReactFlowProps<CanvasNode, CanvasEdge> = {
  nodeTypes,
  edgeTypes,
  connectionLineComponent: LooseWire,
  minZoom,
  maxZoom: 2,
  onlyRenderVisibleElements: true,
  panOnDrag: [1, 2],
  paneDragThreshold: 3,
  selectionOnDrag: true,
  selectionMode: SelectionMode.Partial,
  selectionKeyCode: null,
  multiSelectionKeyCode: ["Shift", "Control", "Meta"],
  deleteKeyCode: null,
  panActivationKeyCode: null,
  zoomOnDoubleClick: false,
  connectOnClick: false,
  connectionRadius: 16,
  nodesFocusable: false,
  edgesFocusable: false,
  disableKeyboardA11y: true,
  attributionPosition: "bottom-left",
  isValidConnection: isSameKind,
  onViewportChange: noteViewport,
  onNodesChange: (changes) => useCanvas.setState(({ nodes }) => ({ nodes: changes.applyTo(nodes) })),
  onEdgesChange: (changes) => useCanvas.setState(({ edges }) => ({ edges: changes.applyTo(edges) })),
  onNodeDragStop: (_event, _node, nodes) => void actions.move(nodes),
  onConnect: ({ source, sourceHandle, target, targetHandle }) =>
    void actions.connect({ node: source, port: sourceHandle ?? "" }, { node: target, port: targetHandle ?? "" }),
  onConnectEnd(event, { fromHandle, toHandle }) {
    if (!fromHandle?.id || toHandle || !(event instanceof MouseEvent)) return;
    if (!(event.target instanceof Element) || !event.target.matches(".react-flow__pane, .wire *")) return;
    const side = fromHandle.type === "source" ? "output" : "input";
    openOverlay({
      kind: "palette",
      at: screenPoint(event),
      loose: { node: fromHandle.nodeId, port: fromHandle.id, side },
    });
  },
  onEdgeClick(event, edge) {
    if (event.altKey) actions.cutWires(({ id }) => id === edge.id);
  },
  onPaneContextMenu: (event) => openOverlay({ kind: "palette", at: screenPoint(event) }),
  onNodeContextMenu(event, node) {
    event.preventDefault();
    if (!node.selected) select((id) => id === node.id);
    openOverlay({ kind: "menu", node: node.id, at: screenPoint(event) });
  },
};

// React Flow's own is painted anew at each step of a pan. This one is painted once, and slid.
function Grid() {
  const { x, y, zoom } = useViewport();
  const gap = 20 * zoom;
  const style = { inset: -gap, backgroundSize: `${gap}px ${gap}px`, translate: `${x % gap}px ${y % gap}px` };
  return <div className="canvas-grid" style={style} />;
}

function Captions() {
  const graph = useEditor((editor) => editor.graph);
  if (!graph) return null;
  return (
    <>
      {graph.signature && (
        <Panel position="top-left" className="canvas-signature">
          {graph.signature}
          {graph.value && <span>= {graph.value.text}</span>}
        </Panel>
      )}
      {graph.nodes.length === 0 && (
        <Panel position="top-center" className="canvas-hint">
          {graph.value ? (
            "This function is a single value. Change it in the Text tab."
          ) : (
            <>
              Right-click or press <kbd>Space</kbd> to add a node. A flow starts with an event.
            </>
          )}
        </Panel>
      )}
    </>
  );
}

function edgesAtSelected(nodes: CanvasNode[], edges: CanvasEdge[]) {
  const selected = new Set(nodes.flatMap((node) => (node.selected ? [node.id] : [])));
  return edges.filter(({ source, target }) => selected.has(source) || selected.has(target));
}

function Flow({ viewport }: { viewport: Viewport }) {
  const nodes = useCanvas((canvas) => canvas.nodes);
  const edges = useCanvas(useShallow(({ nodes, edges, isFar }) => (isFar ? edgesAtSelected(nodes, edges) : edges)));
  const isFar = useCanvas((canvas) => canvas.isFar);
  return (
    <ReactFlow {...settings} nodes={nodes} edges={edges} defaultViewport={viewport} className={isFar ? "far" : ""}>
      {isFar ? <FarWires /> : <Grid />}
      {nodes.length > 0 && <Minimap nodes={nodes} />}
      <Captions />
    </ReactFlow>
  );
}

// Brings the node that a problem or a run points at into sight.
function useTarget(element: RefObject<HTMLElement | null>, isReady: boolean) {
  const flow = useReactFlow();
  const target = useEditor((editor) => editor.target);
  useEffect(() => {
    const node = useCanvas.getState().nodes.find(({ id }) => id === target?.node);
    if (!node || !isReady || !flow.viewportInitialized || !element.current) return;
    useEditor.setState({ target: null });
    select((id) => id === node.id);
    const { position, data } = node;
    const end = { x: position.x + data.shape.width, y: position.y + data.shape.height };
    const [from, to] = [flow.flowToScreenPosition(position), flow.flowToScreenPosition(end)];
    const { left, top, right, bottom } = element.current.getBoundingClientRect();
    if (from.x > left && from.y > top && to.x < right && to.y < bottom && flow.getZoom() >= farZoom) return;
    void flow.setCenter((position.x + end.x) / 2, (position.y + end.y) / 2, { zoom: Math.max(flow.getZoom(), 0.9) });
  }, [element, flow, isReady, target]);
}

// Until the user moves the view or changes the graph, the whole of it stays in sight as the window or the drawer changes.
function useFitOnResize(element: RefObject<HTMLElement | null>, first: Viewport | undefined) {
  const flow = useReactFlow();
  useEffect(() => {
    const canvas = element.current;
    if (!canvas || !first) return;
    const fitting = () => viewportFor(useCanvas.getState().nodes, canvas);
    const { path, text } = useEditor.getState();
    const { key } = useCanvas.getState();
    let fitted = fitting();
    const isUntouched = ({ x, y, zoom }: Viewport) =>
      x === fitted.x && y === fitted.y && zoom === fitted.zoom && text === useEditor.getState().files[path]?.text;
    const observer = new ResizeObserver(() => {
      if (!isUntouched(flow.getViewport())) return;
      fitted = fitting();
      void flow.setViewport(fitted);
    });
    observer.observe(canvas);
    return () => {
      observer.disconnect();
      // The canvas may have another size when the graph is next shown.
      if (isUntouched(viewports.get(key) ?? fitted)) viewports.delete(key);
    };
  }, [element, first, flow]);
}

function Surface() {
  const flow = useReactFlow();
  const element = useRef<HTMLDivElement>(null);
  const lastPointer = useRef<Point | null>(null);
  const [viewport, setViewport] = useState<Viewport>();

  // Sizes and pins come from shape.ts. Measuring would find no pins on a far node, and drop its wires.
  const { optionsStore } = useReactFlowStoreApi();
  useLayoutEffect(() => optionsStore.setState({ updateNodeInternals: () => undefined }), [optionsStore]);

  // The first view is known before any node is drawn, so that a large graph is never drawn in full detail.
  useLayoutEffect(() => {
    if (!element.current) return;
    const { key, nodes } = useCanvas.getState();
    const first = viewports.get(key) ?? viewportFor(nodes, element.current);
    noteViewport(first);
    setViewport(first);
    if (!document.activeElement?.closest("input, textarea, select, [role=tab]")) element.current.focus();
    return () => openOverlay(null);
  }, []);
  useTarget(element, viewport !== undefined);
  useFitOnResize(element, viewport);

  const pointer = useCallback(() => lastPointer.current ?? middleOf(element.current), []);

  function fit() {
    const nodes = selectedNodes().length > 0 ? selectedNodes() : useCanvas.getState().nodes;
    if (element.current) void flow.setViewport(viewportFor(nodes, element.current), { duration: 200 });
  }

  const onKeyDown = useCanvasKeys({ element, pointer, fit });
  const focus = () => element.current?.focus({ preventScroll: true });
  return (
    <>
      <div
        ref={element}
        className="canvas"
        role="application"
        aria-label="Canvas"
        tabIndex={0}
        onKeyDown={onKeyDown}
        onPointerDownCapture={focus}
        onPointerMove={(event) => (lastPointer.current = screenPoint(event))}
        onPointerLeave={() => (lastPointer.current = null)}
        onContextMenu={(event) => event.preventDefault()}
      >
        {viewport && <Flow viewport={viewport} />}
        <div className="canvas-tools" onMouseDown={(event) => event.preventDefault()}>
          <IconButton
            icon="plus"
            label="Add a node (Space)"
            onClick={() => openOverlay({ kind: "palette", at: middleOf(element.current) })}
          />
          <IconButton icon="fit" label="Fit (F)" onClick={fit} />
          <IconButton icon="arrange" label="Arrange (L)" onClick={() => void actions.arrange().then(fit)} />
        </div>
      </div>
      <Overlays onClosed={focus} />
    </>
  );
}

function middleOf(element: HTMLElement | null): Point {
  const { x, y, width, height } = element?.getBoundingClientRect() ?? new DOMRect();
  return { x: x + width / 3, y: y + height / 3 };
}

export function Canvas() {
  const key = useCanvas((canvas) => canvas.key);
  return (
    <ReactFlowProvider key={key}>
      <Surface />
    </ReactFlowProvider>
  );
}
