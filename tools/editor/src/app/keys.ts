// Reads key presses the same way on every system.
type Press = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

// Such as "ctrl+shift+z". The command key of a Mac counts as Ctrl.
export const chordOf = ({ key, ctrlKey, metaKey, shiftKey, altKey }: Press) =>
  `${ctrlKey || metaKey ? "ctrl+" : ""}${altKey ? "alt+" : ""}${shiftKey ? "shift+" : ""}${key.toLowerCase()}`;

export const isTyping = ({ target }: { target: EventTarget | null }) =>
  target instanceof Element && target.matches("input:not([type=checkbox], [type=range]), textarea");
