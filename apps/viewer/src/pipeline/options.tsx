import { useState } from 'preact/hooks';
import { usePage } from '../context.js';
import { Choice } from '../parts/choice.js';
import { FaultNote } from '../parts/fault-note.js';
import type { Fault, Options as Values } from '../shared.js';

/** As `--set` reads a value. */
function jsonOrText(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

const textOf = (value: unknown): string =>
  typeof value === 'string' && jsonOrText(value) === value ? value : JSON.stringify(value);

interface FieldProps {
  readonly name: string;
  readonly usual: unknown;
  readonly value: unknown;
  readonly fault?: Fault;
  /** With undefined, back to the default. */
  readonly set: (value: unknown) => void;
}

function Field({ name, usual, value = usual, fault, set }: FieldProps) {
  // What is being typed outlasts the answers that arrive meanwhile.
  const [typed, setTyped] = useState<string>();
  const isChanged = textOf(value) !== textOf(usual);
  const commit = (next: unknown) => set(textOf(next) === textOf(usual) ? undefined : next);
  function finish() {
    if (typed !== undefined) commit(typed.trim() === '' ? usual : jsonOrText(typed.trim()));
    setTyped(undefined);
  }
  return (
    <>
      <label
        class={isChanged ? 'field changed' : 'field'}
        title={usual === undefined ? name : `${name}, by default ${textOf(usual)}`}
      >
        <span>{name}</span>
        {typeof usual === 'boolean' ? (
          <input
            type="checkbox"
            checked={value === true}
            onChange={({ currentTarget }) => commit(currentTarget.checked)}
          />
        ) : (
          <input
            spellcheck={false}
            aria-invalid={!!fault}
            value={typed ?? textOf(value)}
            onInput={({ currentTarget }) => setTyped(currentTarget.value)}
            onBlur={finish}
            onKeyDown={({ key, currentTarget }) =>
              key === 'Enter' ? finish() : key === 'Escape' && currentTarget.blur()
            }
          />
        )}
      </label>
      <FaultNote fault={fault} />
    </>
  );
}

export function Options({ fault }: { fault?: Fault }) {
  const { about, state, change } = usePage();
  const { pipelines, commonOptions, start } = about;
  const { summary = '', defaults = {} } = pipelines.find(({ name }) => name === state.recipe) ?? {};
  const parsed = jsonOrText(state.set);
  const given = (typeof parsed === 'object' && !Array.isArray(parsed) ? (parsed ?? {}) : {}) as Values;
  const startSet = (recipe: string) => JSON.stringify(recipe === start.recipe ? start.set : {});
  const setOption = (name: string, value: unknown) =>
    change({ set: JSON.stringify({ ...given, [name]: value }), mark: '' });
  // A message names the option that it is about before any other.
  const blamed = fault?.message
    .match(/\w+/g)
    ?.find((word) => Object.hasOwn(given, word) || word === 'seed' || word === 'epoch');
  const faultOf = (name: string) => (name === blamed ? fault : undefined);
  const names = Object.keys({ ...defaults, ...given });
  const fields = (isCommon: boolean) =>
    names
      .filter((name) => (state.recipe !== '' && commonOptions.includes(name)) === isCommon)
      .map((name) => (
        <Field
          key={name}
          name={name}
          usual={defaults[name]}
          value={given[name]}
          fault={faultOf(name)}
          set={(value) => setOption(name, value)}
        />
      ));
  function add(input: HTMLInputElement) {
    const [name, ...value] = input.value.split('=');
    if (name.trim() !== '') setOption(name.trim(), jsonOrText(value.join('=').trim()));
    input.value = '';
  }
  return (
    <section class="options" aria-label="Options">
      <h2>
        Recipe
        {state.set !== startSet(state.recipe) && (
          <button class="link" onClick={() => change({ set: startSet(state.recipe) })}>
            Reset
          </button>
        )}
      </h2>
      <select
        aria-label="Recipe"
        value={state.recipe}
        onChange={({ currentTarget: { value } }) =>
          change({ recipe: value, set: startSet(value), step: -1, view: 0, mark: '' })
        }
      >
        {pipelines.map(({ name }) => (
          <option value={name}>{name || 'Your pipeline'}</option>
        ))}
      </select>
      <p class="dim">{summary}</p>
      <Choice
        name="Form"
        choices={[
          [false, 'Training'],
          [true, 'Evaluation'],
        ]}
        value={state.eval}
        choose={(value) => change({ eval: value, step: -1 })}
      />
      {!blamed && <FaultNote fault={fault} />}
      {fields(false)}
      {state.recipe === '' && (
        <input
          aria-label="Another option"
          placeholder="name=value"
          onChange={({ currentTarget }) => add(currentTarget)}
        />
      )}
      <hr />
      {(['seed', 'epoch'] as const).map((name) => (
        <Field
          name={name}
          usual={0}
          value={jsonOrText(state[name])}
          fault={faultOf(name)}
          set={(value = 0) => change({ [name]: textOf(value) })}
        />
      ))}
      {state.recipe !== '' && (
        <details open={commonOptions.some((name) => name in given) || undefined}>
          <summary>Options of every recipe</summary>
          {fields(true)}
        </details>
      )}
    </section>
  );
}
