// The boxes, labels and lines of the chart. Each follows the run and the selection by itself.
import { BaseEdge, type Edge, type EdgeProps, Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import type { Machine, State } from "../api/document";
import type { Breakpoint } from "../api/run";
import { classes } from "../app/classes";
import { useRun } from "../run/store";
import { arrowHead, roundedPath } from "./geometry";
import { captionOf, type Line } from "./layout";
import { ruleBreakpoint, stateBreakpoint, useBreaks, useIsActive, useIsRuleLit, useRuleProblems } from "./marks";
import type { Label } from "./measure";
import { select, selectedRule, selectedState, useChart } from "./selection";
import { childrenOf, isRegion, isStart } from "./states";

type StateNode = Node<{ machine: Machine; state: State }, "state">;
type RuleNode = Node<{ machine: Machine; index: number; label: Label }, "rule">;
export type ChartNode = StateNode | RuleNode;
export type ChartEdge = Edge<{ machine: string; line: Line }, "line">;

// Where an arrow ends is found from the pointer, and where it runs from the layout, so only the grip is seen.
function Handles({ grip }: { grip?: string }) {
  return (
    <>
      <Handle type="target" position={Position.Left} className="chart-anchor" isConnectable={false} />
      <Handle
        type="source"
        position={Position.Right}
        className={grip ? "chart-grip" : "chart-anchor"}
        isConnectable={!!grip}
        title={grip}
      />
    </>
  );
}

function BreakpointDot({ point, on }: { point: Breakpoint; on: string }) {
  return (
    <button
      className="chart-break nodrag"
      tabIndex={-1}
      aria-label={`Breakpoint on ${on}`}
      aria-pressed={useBreaks(point)}
      title="Breakpoint (F9)"
      onClick={() => useRun.getState().toggleBreakpoint(point)}
    />
  );
}

function StateBox({ data: { machine, state } }: NodeProps<StateNode>) {
  const active = useIsActive(machine, state.name);
  const selected = useChart((chart) => selectedState(chart) === state.name);
  const frame = childrenOf(machine, state.name).length > 0;
  return (
    <div
      className={classes(
        "chart-state",
        frame && "frame",
        isRegion(machine, state) && "region",
        active && "active",
        selected && "selected",
      )}
    >
      {isStart(machine, state) && (
        <svg className="chart-start" viewBox="0 0 16 24" role="img" aria-label={`${state.name} is a start`}>
          <circle cx="8" cy="5" r="4" />
          <path d="M7.3 8h1.4v9H11.5L8 24 4.5 17h2.8z" />
        </svg>
      )}
      <button
        className="chart-name"
        aria-label={`State ${state.name}`}
        aria-current={active}
        aria-pressed={selected}
        onFocus={() => select({ state: state.name })}
      >
        <span className="form-clip">{state.name}</span>
        {state.history !== "none" && (
          <span className="chart-history" title={`${state.history} history`}>
            {state.history === "deep" ? "H*" : "H"}
          </span>
        )}
      </button>
      <BreakpointDot point={stateBreakpoint(machine, state.name)} on={`state ${state.name}`} />
      <Handles grip={`Draw a rule from ${state.name}`} />
    </div>
  );
}

function RuleLabel({ data: { machine, index, label } }: NodeProps<RuleNode>) {
  const problems = useRuleProblems(machine.name, index);
  const lit = useIsRuleLit(machine.name, index);
  const selected = useChart((chart) => selectedRule(chart) === index);
  const rule = machine.rules[index];
  if (!rule) return null;
  const wrong = problems.some((problem) => !problem.warning);
  const tone = wrong ? "wrong" : problems.length > 0 ? "doubtful" : lit && "lit";
  return (
    <>
      <button
        className={classes("chart-rule", tone, selected && "selected", rule.from.length === 0 && "any")}
        aria-label={`Rule ${index + 1}: ${captionOf(rule)}`}
        aria-pressed={selected}
        aria-invalid={wrong}
        title={[captionOf(rule), rule.comment, ...problems.map(({ message }) => message)].filter(Boolean).join("\n")}
        onFocus={() => select({ rule: index })}
      >
        <span className="chart-priority">{problems.length > 0 ? "!" : index + 1}</span>
        <span className="chart-caption">
          {label.heading && <em className="form-clip">{label.heading}</em>}
          {label.lines.join("\n")}
        </span>
      </button>
      <BreakpointDot point={ruleBreakpoint(machine.name, index)} on={`rule ${index + 1}`} />
      <Handles />
    </>
  );
}

function RuleLine({ data }: EdgeProps<ChartEdge>) {
  const lit = useIsRuleLit(data?.machine ?? "", data?.line.rule ?? 0);
  const selected = useChart((chart) => selectedRule(chart) === data?.line.rule);
  if (!data) return null;
  const { points, hasHead } = data.line;
  return (
    <g className={classes("chart-line", lit && "lit", selected && "selected")}>
      <BaseEdge path={roundedPath(points)} interactionWidth={10} />
      {hasHead && <path className="chart-head" d={arrowHead(points)} />}
    </g>
  );
}

export const nodeTypes = { state: StateBox, rule: RuleLabel };
export const edgeTypes = { line: RuleLine };
