interface Props<Value> {
  readonly name: string;
  readonly choices: readonly (readonly [Value, string])[];
  readonly value: Value;
  readonly choose: (value: Value) => void;
}

/** One of a few, all in sight. */
export function Choice<Value>({ name, choices, value, choose }: Props<Value>) {
  return (
    <div class="choice" role="group" aria-label={name} title={name}>
      {choices.map(([each, text]) => (
        <button aria-pressed={each === value} onClick={() => choose(each)}>
          {text}
        </button>
      ))}
    </div>
  );
}
