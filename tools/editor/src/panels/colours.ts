// The theme's colour for a type of the language.
const named = new Set(["exec", "bool", "int", "float", "text", "instance"]);

export function typeColour(type: string): string {
  if (named.has(type)) return `var(--type-${type})`;
  if (type.startsWith("vec")) return "var(--type-vector)";
  return type.startsWith("list") ? "var(--type-list)" : "var(--type-other)";
}
