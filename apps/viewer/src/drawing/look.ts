import { useMemo } from 'preact/hooks';
import { usePage } from '../context.js';
import { type About, ALARM_COLOR, distinctColor, type Layer, type Mark } from '../shared.js';

export interface ShownMark extends Mark {
  /** What is wrong with it, in brief in the first word. It is drawn in red. */
  readonly alarm?: string;
  /** The codes of the findings about it. */
  readonly notes?: readonly string[];
}

export interface Look {
  readonly categories: About['categories'];
  shows(layer: Layer): boolean;
  colorOf(mark: ShownMark): string;
  /** Of another class than the one that is filtered for. */
  isFaint(mark: Mark): boolean;
}

const css = (color: readonly number[]): string => `rgb(${color.join()})`;

const ALARM = css(ALARM_COLOR);

export const classColor = (label: number): string => css(distinctColor(label));

export const isVoid = ({ stuff, crowd }: Mark): boolean => !!stuff && !!crowd;

export const nameOf = (mark: Mark, categories: About['categories']): string =>
  isVoid(mark) ? 'not labelled' : (categories[mark.label]?.name ?? `label ${mark.label}`);

/** A key holds the image and the place in it, so neighbours differ, and a colour lasts through the steps. */
const numberOf = (key: string): number =>
  (key.match(/\d+/g) ?? []).reduce((number, digits) => (number * 7 + Number(digits.slice(-9))) % 1e9, 0);

export function useLook(): Look {
  const { about, state } = usePage();
  const { hide, color, class: only } = state;
  return useMemo(() => {
    const hidden = new Set(hide.split(','));
    return {
      categories: about.categories,
      shows: (layer) => !hidden.has(layer),
      colorOf(mark) {
        if (mark.alarm) return ALARM;
        if (isVoid(mark)) return '#b4b9c4';
        return classColor(color === 'instance' ? numberOf(mark.key) : mark.label);
      },
      isFaint: ({ label }) => only >= 0 && label !== only,
    };
  }, [hide, color, only]);
}
