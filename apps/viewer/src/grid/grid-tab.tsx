import { useRef } from 'preact/hooks';
import type { LastAnswer } from '../answers.js';
import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import { counted, grouped } from '../numbers.js';
import { FaultNote } from '../parts/fault-note.js';
import { Score } from '../parts/score.js';
import type { Listing, Survey } from '../shared.js';
import { Charts, Findings, Scores } from './summary.js';
import { Grid, TILE_WIDTHS } from './grid.js';

export function GridTab({
  listing: { value, fault, stale },
  survey,
}: {
  listing: LastAnswer<Listing>;
  survey?: Survey;
}) {
  const { about, state, change } = usePage();
  const search = useRef<HTMLInputElement>(null);
  useKeys({ '/': () => search.current!.select() });
  const isFiltered = state.class >= 0 || state.name !== '' || state.finding !== '';
  return (
    <main class="tab" aria-busy={stale}>
      <div class="work">
        <div class="toolbar">
          <input
            type="search"
            ref={search}
            aria-label="File name"
            placeholder="File name"
            value={state.name}
            onInput={({ currentTarget }) => change({ name: currentTarget.value, top: 0 })}
            onKeyDown={({ key }) => key === 'Enter' && document.querySelector<HTMLElement>('.grid')?.focus()}
          />
          <select
            aria-label="Class"
            value={state.class}
            onChange={({ currentTarget }) => change({ class: Number(currentTarget.value), top: 0 })}
          >
            <option value={-1}>All classes</option>
            {about.categories.map(({ name }, label) => (
              <option value={label}>{name}</option>
            ))}
          </select>
          <span class="dim" role="status">
            {value && isFiltered && `${grouped(value.images.length)} of `}
            {counted(about.images, 'image')}
            {state.finding && ` with ${state.finding}`}
            {about.results && ', worst first'}
          </span>
          {isFiltered && (
            <button class="link" onClick={() => change({ class: -1, name: '', finding: '', top: 0 })}>
              Clear filters
            </button>
          )}
          <span class="spring" />
          <Score />
          <label class="slider">
            Size
            <input
              type="range"
              {...TILE_WIDTHS}
              step="20"
              value={state.tile}
              onInput={({ currentTarget }) => change({ tile: currentTarget.valueAsNumber })}
            />
          </label>
        </div>
        <FaultNote fault={fault} />
        {value && (value.images.length > 0 ? <Grid images={value.images} /> : <p class="empty">No image matches.</p>)}
      </div>
      <aside class="left">
        {value?.outcome && <Scores outcome={value.outcome} />}
        {survey && <Charts survey={survey} />}
        <Findings findings={survey?.findings} />
      </aside>
    </main>
  );
}
