// Which machine the chart shows, and what is selected in it.
import { create } from "zustand";
import { useEditor } from "../app/store";

export type Selection = { state: string } | { rule: number } | null;

// Without a machine of that name, the chart shows the first.
export const useChart = create<{ machine: string | null; selection: Selection }>(() => ({
  machine: null,
  selection: null,
}));

export const select = (selection: Selection) => useChart.setState({ selection });

export const selectedState = ({ selection }: { selection: Selection }) =>
  selection && "state" in selection ? selection.state : null;

export const selectedRule = ({ selection }: { selection: Selection }) =>
  selection && "rule" in selection ? selection.rule : null;

export function showInChart(machine: string, selection: Selection = null) {
  useChart.setState({ machine, selection });
  useEditor.getState().setTab("chart");
}

useEditor.subscribe((now, before) => {
  if (now.path !== before.path || now.behavior?.name !== before.behavior?.name) select(null);
});
