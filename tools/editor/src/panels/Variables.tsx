// The behavior's variables.
import type { Behavior, Variable } from "../api/document";
import { typeColour } from "./colours";
import { change, requireNew } from "./change";
import { Check, Choice, Row, TextField } from "./fields";
import { Section, type Summary } from "./Section";
import { asJson } from "./values";

export const variableSummary = ({ name, type, global }: Variable): Summary => ({
  name,
  detail: global ? `global ${type}` : type,
  colour: typeColour(type),
});

const add = (name: string) =>
  change((behavior) => {
    requireNew(name, "variable", behavior.variables);
    const variable = { name, type: "int", value: "", global: false, public: false };
    return [{ op: "setVariable", behavior: behavior.name, variable }];
  });

function Fields({ variable, types }: { variable: Variable; types: string[] }) {
  const set = (fields: Partial<Variable>) =>
    change((behavior) => {
      const present = behavior.variables.find(({ name }) => name === variable.name);
      return present ? [{ op: "setVariable", behavior: behavior.name, variable: { ...present, ...fields } }] : [];
    });
  return (
    <>
      <Row caption="Type">
        <Choice
          label="Type of the variable"
          value={variable.type}
          options={types}
          onChange={(type) => set({ type, value: "" })}
        />
      </Row>
      <Row caption="Value">
        <TextField
          code
          label="Value of the variable"
          placeholder="default"
          value={variable.value}
          onCommit={(value) => set({ value: asJson(variable.type, value) })}
        />
      </Row>
      <Row caption="">
        <Check label="Global" checked={variable.global} onChange={(global) => set({ global })} />
        <Check label="Public" checked={variable.public} onChange={(checked) => set({ public: checked })} />
      </Row>
    </>
  );
}

export function Variables({ behavior }: { behavior: Behavior }) {
  return (
    <Section
      title="Variables"
      what="variable"
      items={behavior.variables.filter((variable) => !variable.declaredIn)}
      summarize={variableSummary}
      fields={(variable) => <Fields variable={variable} types={behavior.types} />}
      onAdd={add}
    />
  );
}
