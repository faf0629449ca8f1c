import { useLayoutEffect, useRef } from 'preact/hooks';
import { clamp } from '../numbers.js';
import { Facts } from '../parts/facts.js';
import { type Look, nameOf, type ShownMark } from './look.js';

const GAP = 14;

interface Props {
  readonly mark: ShownMark;
  readonly look: Look;
  /** Left, top and right of what it should not cover, in its parent. */
  readonly at: readonly number[];
  /** The name of the keypoint under the pointer. */
  readonly point?: string;
}

export function Tooltip({ mark, look, at: [x, y, right = x], point }: Props) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const { style, offsetWidth, offsetHeight, parentElement } = element.current!;
    const { left, top } = parentElement!.getBoundingClientRect();
    const beside = (from: number, to: number, length: number, room: number) =>
      `${clamp(to + GAP + length > room ? from - GAP - length : to + GAP, 0, room - length)}px`;
    style.left = beside(left + x, left + right, offsetWidth, innerWidth);
    style.top = beside(top + y, top + y, offsetHeight, innerHeight);
  });
  const { id, box, score, crowd, stuff, details, alarm, notes = [] } = mark;
  const short = (value: number) => +value.toFixed(1);
  return (
    <div class="tooltip" role="tooltip" aria-live="polite" ref={element}>
      <strong>
        <i class="swatch" style={{ background: look.colorOf({ ...mark, alarm: undefined }) }} />
        {nameOf(mark, look.categories)}
        {crowd && !stuff && <span class="dim">crowd</span>}
      </strong>
      {alarm && <p class="alarm">{alarm}</p>}
      <Facts
        rows={[
          ['id', id],
          ['score', score?.toFixed(3)],
          ['box', `${short(box[2] - box[0])} × ${short(box[3] - box[1])} at ${short(box[0])}, ${short(box[1])}`],
          ['keypoint', point],
          ...details,
          ['findings', notes.join(', ') || undefined],
        ]}
      />
    </div>
  );
}
