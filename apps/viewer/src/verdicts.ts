import type { ShownMark } from './drawing/look.js';
import type { SourceScene } from './shared.js';

/** The truth and the predictions of a scene as they stand at a least score, with an alarm on each error. */
export function judge({ marks, predictions = [], findings }: SourceScene, score: number) {
  const truth = marks.map((mark): ShownMark => {
    const { match, id } = mark;
    if (match === null) return { ...mark, alarm: 'missed' };
    if (match !== undefined && match < score) return { ...mark, alarm: `missed: found only at ${match.toFixed(2)}` };
    return { ...mark, notes: findings.filter((each) => each.id === id).map(({ code }) => code) };
  });
  const predicted = predictions
    .filter((mark) => mark.score! >= score)
    .map((mark): ShownMark => (mark.match === null ? { ...mark, alarm: 'false: it matches nothing' } : mark));
  return { truth, predicted };
}

/** Of the label, if it is not -1. */
export const errorsIn = (marks: readonly ShownMark[], only: number): number =>
  marks.filter(({ alarm, label }) => alarm && (only < 0 || label === only)).length;
