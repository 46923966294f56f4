// Line icons on a grid of 16.
const paths = {
  event: "M9 1.5 3.5 9H8l-1 5.5L12.5 7H8z",
  exec: "M3 3.5 7.5 8 3 12.5M8.5 3.5 13 8l-4.5 4.5",
  pure: "M12 2.5c-3-.8-3.5 1-4 5.5s-1 6.3-4 5.5M5 6.5h6",
  rule: "M2 12c1-6 6-8 11-6M10.5 2.5 13.5 6l-3.8 2.3",
  unknown: "M5.5 5.8a2.5 2.5 0 1 1 3.8 2.1C8.4 8.5 8 9 8 10M8 12.8v.1",
  waits: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2M8 5v3.2l2 1.3",
  behavior: "M1.5 2.5h5v4h-5zM9.5 9.5h5v4h-5zM6.5 4.5c3.5 0-.5 7 3 7",
  scene: "M8 2 2 5.2l6 3.2 6-3.2zM2 8.2l6 3.2 6-3.2M2 11l6 3.2 6-3.2",
  chart:
    "M4 2a2.3 2.3 0 1 0 0 4.6A2.3 2.3 0 0 0 4 2M12 9.4a2.3 2.3 0 1 0 0 4.6 2.3 2.3 0 0 0 0-4.6M8.5 4c2.5 0 3.5 1 3.5 3M7.5 12C5 12 4 11 4 9",
  text: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  fit: "M2 6V2.5h4M10 2.5h4V6M14 10v3.5h-4M6 13.5H2V10",
  arrange: "M1.5 6h4v4h-4zM10.5 2h4v4h-4zM10.5 10h4v4h-4zM5.5 8H8M10.5 4H8v8h2.5",
  theme: "M13.5 9.5A5.8 5.8 0 0 1 6.5 2.5a5.8 5.8 0 1 0 7 7",
  keys: "M1.5 4h13v8.5h-13zM4.5 7h.1M8 7h.1M11.5 7h.1M5 10h6",
  down: "M4 6l4 4 4-4",
  up: "M4 10l4-4 4 4",
  back: "M10 4 6 8l4 4",
  play: "M5 3.2v9.6L12.5 8z",
  pause: "M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z",
  stop: "M4 4h8v8H4z",
  tick: "M3.5 4v8l6-4zM12.5 3.5v9",
  step: "M8 2v6.5M5 6l3 3 3-3M7 13a1 1 0 1 0 2 0 1 1 0 1 0-2 0",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg className="icon" viewBox="0 0 16 16" aria-hidden>
      <path d={paths[name]} />
    </svg>
  );
}

interface ButtonProps {
  icon: IconName;
  label: string;
  shortcut?: string;
  disabled?: boolean;
  onClick(): void;
}

export function IconButton({ icon, label, shortcut, ...rest }: ButtonProps) {
  const title = shortcut ? `${label} (${shortcut})` : label;
  return (
    <button className="quiet icon-button" aria-label={label} aria-keyshortcuts={shortcut} title={title} {...rest}>
      <Icon name={icon} />
    </button>
  );
}
