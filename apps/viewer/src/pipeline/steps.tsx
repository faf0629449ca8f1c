import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import { clamp, counted } from '../numbers.js';
import type { Draw } from '../shared.js';

/** The transforms that the chosen draw went through, each with the number of instances after it. */
export function Steps({ draw }: { draw?: Draw }) {
  const { state, change } = usePage();
  const { steps = [], losses = [] } = draw ?? {};
  const last = steps.length - 1;
  const shown = state.step < 0 ? last : Math.min(state.step, last);
  const show = (step: number) => change({ step: step >= last ? -1 : clamp(step, 0, last) });
  useKeys({ ',': () => show(shown - 1), '.': () => show(shown + 1) });
  return (
    <ol class="steps" aria-label="Steps">
      {steps.map(({ name, instances, idle }, step) => {
        const lost = losses.filter(({ at }) => at === step).length;
        return (
          <li>
            <button
              class={idle ? 'idle' : undefined}
              aria-current={step === shown ? 'step' : undefined}
              title={idle ? 'It changed nothing in this draw' : `${counted(instances, 'instance')} after it`}
              onClick={() => show(step)}
            >
              {name} <span class="dim">{instances}</span> {lost > 0 && <span class="alarm">−{lost}</span>}
            </button>
          </li>
        );
      })}
    </ol>
  );
}
