// The theme's colour for a type of the language.
const named = new Set(["exec", "bool", "int", "float", "text"]);

export function typeColour(type: string): string {
  if (named.has(type)) return `var(--type-${type})`;
  if (type === "machine") return "var(--type-state)";
  if (type.startsWith("vec")) return "var(--type-vector)";
  if (type.startsWith("instance")) return "var(--type-instance)";
  return type.startsWith("list") ? "var(--type-list)" : "var(--type-other)";
}
