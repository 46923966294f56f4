// A machine as a picture in which arrows are drawn and states are dragged into each other.
import {
  Background,
  ConnectionLineType,
  type OnConnectEnd,
  type OnNodeDrag,
  Panel,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { type KeyboardEvent, useCallback, useEffect, useMemo, useRef, useState } from "react";
import type { Machine, Point } from "../api/document";
import { IconButton } from "../app/Icon";
import { useRun } from "../run/store";
import { addRule, removeRule, removeState, setState } from "./edits";
import { contains } from "./geometry";
import { type Layout, layOut } from "./layout";
import { ruleBreakpoint, stateBreakpoint } from "./marks";
import { type ChartEdge, type ChartNode, edgeTypes, nodeTypes } from "./parts";
import { ruleId, stateId } from "./place";
import { select, selectedRule, selectedState, useChart } from "./selection";
import { pathsOf, possibleParents } from "./states";

const layer = { lines: 500, labels: 600, dragged: 700 };
const margin = 36;
const largestFit = 1.15;

function nodesOf(machine: Machine, { boxes, labels }: Layout): ChartNode[] {
  const placed = (id: string) => {
    const { x, y, width, height } = boxes.get(id) ?? { x: 0, y: 0, width: 0, height: 0 };
    return { id, position: { x, y }, width, height, measured: { width, height }, draggable: false };
  };
  const paths = pathsOf(machine);
  const states = machine.states.map((state): ChartNode => {
    const zIndex = paths.get(state.name)?.length;
    return {
      ...placed(stateId(state.name)),
      type: "state",
      zIndex,
      draggable: !machine.declaredIn,
      data: { machine, state },
    };
  });
  const rules = labels.map((label, index): ChartNode => ({
    ...placed(ruleId(index)),
    type: "rule",
    zIndex: layer.labels,
    data: { machine, index, label },
  }));
  return [...states, ...rules];
}

const edgesOf = (machine: Machine, { lines }: Layout) =>
  lines.map((line): ChartEdge => ({
    id: `${line.from} ${line.to}`,
    type: "line",
    source: line.from,
    target: line.to,
    zIndex: layer.lines,
    domAttributes: { "aria-hidden": true },
    data: { machine: machine.name, line },
  }));

function onKeyDown(event: KeyboardEvent, machine: Machine) {
  const [state, rule] = [selectedState(useChart.getState()), selectedRule(useChart.getState())];
  const deletes = event.key === "Delete" || event.key === "Backspace";
  if (deletes && rule !== null) void removeRule(machine.name, rule);
  else if (deletes && state !== null && !machine.declaredIn) void removeState(machine.name, state);
  else if (event.key === "F9" && state !== null) useRun.getState().toggleBreakpoint(stateBreakpoint(machine, state));
  else if (event.key === "F9" && rule !== null) useRun.getState().toggleBreakpoint(ruleBreakpoint(machine.name, rule));
  else if (event.key === "Escape") select(null);
  else return;
  event.preventDefault();
  event.stopPropagation();
}

// Keeps the whole picture in sight as it or its frame changes size, until the user moves it.
function useFit({ width, height }: Layout) {
  const { setViewport } = useReactFlow();
  const frame = useRef<HTMLDivElement>(null);
  const [follows, setFollows] = useState(true);
  useEffect(() => {
    const element = frame.current;
    if (!element || !follows) return;
    const observer = new ResizeObserver(() => {
      const { clientWidth, clientHeight } = element;
      const zoom = Math.min(largestFit, clientWidth / (width + 2 * margin), clientHeight / (height + 2 * margin));
      if (zoom > 0)
        void setViewport({ zoom, x: (clientWidth - width * zoom) / 2, y: (clientHeight - height * zoom) / 2 });
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, [width, height, follows, setViewport]);
  return { frame, setFollows };
}

export function Diagram({ machine }: { machine: Machine }) {
  const { screenToFlowPosition } = useReactFlow();
  const layout = useMemo(() => layOut(machine), [machine]);
  const placed = useMemo(() => nodesOf(machine, layout), [machine, layout]);
  const edges = useMemo(() => edgesOf(machine, layout), [machine, layout]);
  const [dragged, setDragged] = useState<{ id: string; position: Point } | null>(null);
  const nodes = useMemo(
    () => placed.map((node) => (node.id === dragged?.id ? { ...node, ...dragged, zIndex: layer.dragged } : node)),
    [placed, dragged],
  );
  const { frame, setFollows } = useFit(layout);

  // Parents come first, so the last is the innermost.
  const statesUnder = useCallback(
    (event: MouseEvent | TouchEvent) => {
      const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
      const at = screenToFlowPosition({ x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 });
      const holds = (name: string) => {
        const box = layout.boxes.get(stateId(name));
        return box !== undefined && contains(box, at);
      };
      return machine.states.map(({ name }) => name).filter(holds);
    },
    [layout, machine, screenToFlowPosition],
  );

  const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
    const to = statesUnder(event).at(-1);
    const from = machine.states.filter(({ name }) => stateId(name) === fromNode?.id).map(({ name }) => name);
    if (fromNode && to !== undefined) void addRule(machine.name, from, to);
  };

  const onNodeDragStop: OnNodeDrag<ChartNode> = (event, node) => {
    setDragged(null);
    if (node.type !== "state") return;
    const { state } = node.data;
    const possible = possibleParents(machine, state);
    const parent = statesUnder(event).findLast((name) => possible.includes(name)) ?? null;
    if (parent !== state.parent) void setState(machine.name, state.name, { parent });
  };

  return (
    <div ref={frame} className="chart-diagram" onKeyDown={(event) => onKeyDown(event, machine)}>
      <ReactFlow<ChartNode, ChartEdge>
        id="chart"
        nodes={nodes}
        edges={edges}
        nodeTypes={nodeTypes}
        edgeTypes={edgeTypes}
        minZoom={0.1}
        zIndexMode="manual"
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        deleteKeyCode={null}
        panActivationKeyCode={null}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        autoPanOnNodeDrag={false}
        nodeDragThreshold={4}
        connectionLineType={ConnectionLineType.Straight}
        connectionLineContainerStyle={{ zIndex: layer.dragged }}
        onConnectEnd={onConnectEnd}
        onNodeDrag={(_, { id, position }) => setDragged({ id, position })}
        onNodeDragStop={onNodeDragStop}
        onNodeClick={(_, node) => {
          if (node.type === "state") select({ state: node.data.state.name });
          if (node.type === "rule") select({ rule: node.data.index });
        }}
        onEdgeClick={(_, { data }) => select(data ? { rule: data.line.rule } : null)}
        onPaneClick={() => select(null)}
        onMove={(event) => event && setFollows(false)}
      >
        <Background gap={20} size={1.4} color="var(--grid)" />
        <Panel position="bottom-left">
          <IconButton icon="fit" label="Fit the chart" onClick={() => setFollows(true)} />
        </Panel>
      </ReactFlow>
    </div>
  );
}
