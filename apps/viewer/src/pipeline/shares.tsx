// What a pipeline loses over many samples.
import { useEffect, useMemo, useState } from 'preact/hooks';
import { type Answer, ask, route } from '../answers.js';
import { usePage } from '../context.js';
import { classColor } from '../drawing/look.js';
import { counted, grouped, percent, SIZE_NAMES } from '../numbers.js';
import { Bars } from '../parts/bars.js';
import { FaultNote } from '../parts/fault-note.js';
import type { LossCounts } from '../shared.js';

/** The parameters that choose a pipeline. */
export type Run = Record<string, string | number>;

const SAMPLES = 300;

/** The draws come first. */
const DELAY_MILLISECONDS = 150;

const NONE: LossCounts = { samples: 0, skipped: 0, rows: [] };

function useLossCounts(run: Run): Answer<LossCounts> {
  const [answer, setAnswer] = useState<Answer<LossCounts>>({});
  useEffect(() => {
    const withdrawal = new AbortController();
    const { signal } = withdrawal;
    async function count() {
      for (let all = NONE; all.samples < SAMPLES;) {
        const { value, fault } = await ask<LossCounts>(
          route('losses', { ...run, from: all.samples, total: SAMPLES }),
          signal,
        );
        if (signal.aborted) return;
        if (!value) return setAnswer({ fault });
        const [samples, skipped] = [all.samples + value.samples, all.skipped + value.skipped];
        all = { samples, skipped, fault: all.fault ?? value.fault, rows: [...all.rows, ...value.rows] };
        setAnswer({ value: all });
      }
    }
    setAnswer({});
    const timer = setTimeout(count, DELAY_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      withdrawal.abort();
    };
  }, [run]);
  return answer;
}

function sharesBy<Key>({ rows }: LossCounts, keyOf: (row: LossCounts['rows'][number]) => Key) {
  const groups = new Map<Key, { lost: number; all: number }>();
  for (const row of rows) {
    const { lost = 0, all = 0 } = groups.get(keyOf(row)) ?? {};
    groups.set(keyOf(row), { lost: lost + (row.cause ? row.count : 0), all: all + row.count });
  }
  return [...groups].map(([key, { lost, all }]) => {
    const title = `${grouped(lost)} of ${counted(all, 'instance')}`;
    return { key, lost, all, title, value: lost / all, text: percent(lost, all) };
  });
}

export function Shares({ run }: { run: Run }) {
  const { categories } = usePage().about;
  const { value: counts = NONE, fault } = useLossCounts(run);
  const charts = useMemo(() => {
    const [total] = sharesBy(counts, () => 0);
    if (!total?.lost) return total && <p class="dim">None of {counted(total.all, 'instance')} is lost.</p>;
    const causes = sharesBy(counts, ({ cause }) => cause).filter(({ key }) => key);
    const classes = sharesBy(counts, ({ label }) => label).sort((a, b) => b.value - a.value || b.all - a.all);
    const sizes = sharesBy(counts, ({ bin }) => bin).sort((a, b) => a.key - b.key);
    return (
      <>
        <p class="figure">
          <strong>{total.text}</strong> <span class="dim">lost: {total.title}</span>
        </p>
        <ul class="causes" aria-label="Causes">
          {causes
            .sort((a, b) => b.lost - a.lost)
            .map(({ key, lost }) => (
              <li>
                <span>{key}</span> <span class="dim">{grouped(lost)}</span>
              </li>
            ))}
        </ul>
        <Bars
          title="Lost by class"
          full={1}
          first={6}
          bars={classes.map((each) => ({
            ...each,
            name: categories[each.key]?.name ?? `label ${each.key}`,
            color: classColor(each.key),
          }))}
        />
        <Bars
          title="Lost by size"
          hint="√area in the source"
          full={1}
          bars={sizes.map((each) => ({ ...each, name: SIZE_NAMES[each.key] }))}
        />
      </>
    );
  }, [counts]);
  const isCounting = !fault && counts.samples < SAMPLES;
  return (
    <section class="shares" aria-label="Shares lost" aria-busy={isCounting}>
      <h2>
        Over {SAMPLES} samples <small>{isCounting && `counting, ${percent(counts.samples, SAMPLES)}`}</small>
      </h2>
      <FaultNote fault={fault} />
      {charts}
      {counts.fault && (
        <FaultNote
          fault={{
            ...counts.fault,
            message: `${counted(counts.skipped, 'sample')} gave nothing. The first: ${counts.fault.message}`,
          }}
          mild
        />
      )}
    </section>
  );
}
