import { usePage } from '../context.js';

export function Score() {
  const { about, state, change } = usePage();
  if (!about.results) return null;
  return (
    <label class="slider">
      Least score
      <input
        type="range"
        min={about.results.scores[0]}
        max={about.results.scores[1]}
        step="0.01"
        value={state.score}
        onInput={({ currentTarget }) => change({ score: currentTarget.valueAsNumber, top: 0 })}
      />
      <span>{state.score.toFixed(2)}</span>
    </label>
  );
}
