import { toFlag } from '@maskline/core/plugin';
import type { Annotation } from '../store/draft.js';
import type { Fields } from '../store/records.js';

/** These tools have no crowds or difficult objects of their own, so people give a shape a flag of that name. */
export const marksOf = (keys: Fields): Pick<Annotation, 'crowd' | 'difficult'> => ({
  crowd: toFlag(keys.iscrowd ?? keys.is_crowd) ?? false,
  difficult: toFlag(keys.difficult),
});
