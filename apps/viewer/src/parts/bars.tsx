import { useState } from 'preact/hooks';
import { grouped } from '../numbers.js';

export interface Bar {
  readonly name: string;
  readonly value: number;
  /** What is written beside it. Default: the value. */
  readonly text?: string;
  readonly title?: string;
  readonly color?: string;
  readonly pressed?: boolean;
  readonly press?: () => void;
}

interface Props {
  readonly title: string;
  readonly hint?: string;
  readonly bars: readonly Bar[];
  /** The value of a full bar. Default: the largest. */
  readonly full?: number;
  /** The others wait behind a button. */
  readonly first?: number;
}

export function Bars({ title, hint, bars, full, first = 10 }: Props) {
  const [all, setAll] = useState(false);
  const most = full ?? bars.reduce((largest, { value }) => Math.max(largest, value), 1);
  const shown = bars.filter(({ pressed }, i) => all || i < first || pressed);
  return (
    <section aria-label={title}>
      <h2>
        {title} <small>{hint}</small>
      </h2>
      <ul class="bars">
        {shown.map(({ name, value, text, title, color, pressed, press }) => {
          const Row = press ? 'button' : 'div';
          return (
            <li>
              <Row class="bar" title={title ?? name} aria-pressed={press && !!pressed} onClick={press}>
                <span>{name}</span>
                <span class="track">
                  {value > 0 && <i style={{ width: `${(100 * value) / most}%`, background: color }} />}
                </span>
                <span>{text ?? grouped(value)}</span>
              </Row>
            </li>
          );
        })}
      </ul>
      {bars.length > first && (
        <button class="link" onClick={() => setAll(!all)}>
          {all ? 'Show fewer' : `Show all ${grouped(bars.length)}`}
        </button>
      )}
    </section>
  );
}
