// Values travel as JSON, but a person may leave out the quotes around a text or an instance's name.
export function asJson(type: string, typed: string): string {
  const isBare = typed !== "" && !typed.startsWith('"');
  return isBare && (type === "text" || (type === "instance" && typed !== "null")) ? JSON.stringify(typed) : typed;
}
