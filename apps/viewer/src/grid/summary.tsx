import { usePage } from '../context.js';
import { classColor } from '../drawing/look.js';
import { counted, grouped, percent, SIZE_NAMES, sum } from '../numbers.js';
import { Bars } from '../parts/bars.js';
import { Facts } from '../parts/facts.js';
import type { Outcome, Survey } from '../shared.js';

export function Charts({ survey: { sizes, imagesRead } }: { survey: Survey }) {
  const { about, state, change } = usePage();
  const classes = about.categories.map(({ name }, label) => ({
    name,
    value: sum(sizes[label]),
    color: classColor(label),
    pressed: label === state.class,
    press: () => change({ class: label === state.class ? -1 : label, top: 0 }),
  }));
  const total = counted(sum(classes.map(({ value }) => value)), 'instance');
  const rows = state.class in sizes ? [sizes[state.class]] : sizes;
  return (
    <>
      <Bars
        title="Classes"
        hint={imagesRead < about.images ? `reading, ${percent(imagesRead, about.images)}` : total}
        bars={classes.sort((a, b) => b.value - a.value)}
      />
      <Bars
        title="Box sizes"
        hint={`√area in pixels${state.class in sizes ? `, ${about.categories[state.class].name}` : ''}`}
        bars={SIZE_NAMES.map((name, bin) => ({ name, value: sum(rows.map((row) => row[bin])) }))}
      />
    </>
  );
}

export function Findings({ findings }: Pick<Survey, 'findings'>) {
  const { state, change } = usePage();
  return (
    <section aria-label="Findings" aria-busy={!findings}>
      <h2>
        Findings <small>{!findings ? 'checking…' : findings.length === 0 ? 'check found nothing' : 'of check'}</small>
      </h2>
      {findings?.map(({ code, severity, message, advice, images }) => {
        const isChosen = code === state.finding;
        return (
          <div class={`finding ${severity}`}>
            <button
              aria-pressed={isChosen}
              disabled={images === 0}
              onClick={() => change({ finding: isChosen ? '' : code, top: 0 })}
            >
              <code>{code}</code> <span>{images > 0 && counted(images, 'image')}</span>
            </button>
            <details open={isChosen}>
              <summary>{message}</summary>
              {advice}
            </details>
          </div>
        );
      })}
    </section>
  );
}

export function Scores({ outcome: { found, missed, wrong } }: { outcome: Outcome }) {
  const { title, type, metrics } = usePage().about.results!;
  const figure = (name: string) => (metrics[name] < 0 ? '–' : metrics[name].toFixed(3));
  return (
    <section aria-label="Results">
      <h2 title={title}>
        Results <small>{type}</small>
      </h2>
      <Facts
        rows={[
          ['AP, whole file', figure('AP')],
          ['AP50, whole file', figure('AP50')],
          ['Found', grouped(found)],
          ['Missed', grouped(missed)],
          ['False', grouped(wrong)],
          ['Precision', percent(found, found + wrong)],
          ['Recall', percent(found, found + missed)],
        ]}
      />
    </section>
  );
}
