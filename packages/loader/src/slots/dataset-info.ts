import type { Context } from '@maskline/core';
import { createContext } from '@maskline/core/engine';
import type { SampleSource } from './locate.js';

export type DatasetInfo = NonNullable<Context['dataset']>;

/** What a context knows of a dataset, which is nothing if it has no categories. */
export const infoOf = (dataset: SampleSource): DatasetInfo | undefined => createContext({ partners: dataset }).dataset;
