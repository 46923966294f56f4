// The small pictures on the buttons of the panels, the chart and the run.
const paths = {
  add: "M8 3.5v9M3.5 8h9",
  remove: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  up: "M4 10l4-4 4 4",
  down: "M4 6l4 4 4-4",
  back: "M10 4L6 8l4 4",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  open: "M6 3.5H3.5v9h9V10M9 3h4v4M13 3L7.5 8.5",
  play: "M5 3.2v9.6L12.5 8z",
  pause: "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
  stop: "M4.2 4.2h7.6v7.6H4.2z",
  tick: "M3.5 4v8l6-4zM12.5 3.5v9",
  node: "M8 2v6.5M5 6l3 3 3-3M7 13a1 1 0 102 0 1 1 0 10-2 0",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className={`form-icon form-icon-${name}`} viewBox="0 0 16 16" aria-hidden>
      <path d={paths[name]} />
    </svg>
  );
}
