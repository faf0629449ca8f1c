import { retinaNetTargets, ssdTargets } from '@maskline/anchor-targets';
import { skipEmpty } from '@maskline/collate';
import * as geometry from '@maskline/crop-jitter';
import * as mixes from '@maskline/mix';
import { normalize } from '@maskline/normalize';
import { perspective } from '@maskline/perspective';
import * as colors from '@maskline/photometric';
import * as resizes from '@maskline/resize-chunked';
import * as combinators from './combinators.js';
import type { Factory } from './step.js';

export type StepKind = 'transform' | 'hook';

const NOT_STEPS = ['resizeMasks', 'resizeMasksInChunks'];

const byName = (exported: Readonly<Record<string, unknown>>): ReadonlyMap<string, Factory> =>
  new Map(
    Object.entries(exported).filter(
      (entry): entry is [string, Factory] => typeof entry[1] === 'function' && !NOT_STEPS.includes(entry[0]),
    ),
  );

/** What `use` may name without a specifier. Stored pipelines rely on each name, so none may ever go. */
export const BUILT_INS: Readonly<Record<StepKind, ReadonlyMap<string, Factory>>> = {
  transform: byName({
    ...combinators,
    ...geometry,
    ...resizes,
    ...colors,
    ...mixes,
    normalize,
    perspective,
    skipEmpty,
  }),
  hook: byName({ retinaNetTargets, ssdTargets }),
};
