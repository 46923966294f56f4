// Values travel as JSON, but a person may leave out the quotes around a text or an instance's name.
export function asJson(type: string, typed: string): string {
  const isBare = typed !== "" && !typed.startsWith('"');
  return isBare && (type === "text" || (type.startsWith("instance") && typed !== "null"))
    ? JSON.stringify(typed)
    : typed;
}

// For reading at a glance: floats with few digits, and a space after each comma. Texts stay as they are.
export const briefly = (json: string) =>
  json.replace(/"(?:[^"\\]|\\.)*"|\d+\.\d{4,}(?![\de])|, ?/g, (part) => {
    if (part.startsWith('"')) return part;
    return part.startsWith(",") ? ", " : Number(part) < 0.1 ? Number(part).toPrecision(2) : Number(part).toFixed(2);
  });
