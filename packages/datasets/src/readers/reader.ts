import type { Category, MasklineError } from '@maskline/core';
import type { DatasetOptions } from '../options.js';
import type { Draft } from '../store/draft.js';

type Awaitable<T> = T | Promise<T>;

/** A dataset that a path holds. */
export interface Source {
  /** The file or folder that describes it. */
  readonly path: string;
  /**
   * `plain`: its files lie where the format has them. `nested`: they lie in folders below, so a plain one goes first.
   * `possible`: nothing but a file's extension speaks for it. `unlabelled`: images alone, the last resort.
   */
  readonly sign: 'plain' | 'nested' | 'possible' | 'unlabelled';
}

/** What one call opens. A reader adds what it needs to read it. */
export interface Split {
  /** Absent for the whole dataset, which is then what opens when no split is asked for. */
  readonly name?: string;
  /** The file or folder that messages name. */
  readonly path: string;
  /** Splits with the same value have the same images, and count as one when none is asked for. */
  readonly content?: string;
  /** Where its categories come from. Splits that have this in common need no comparing. */
  readonly categorySource: string;
  /** Splits of different families are different datasets that share a folder. */
  readonly family?: string;
  /** Why it cannot be opened. */
  readonly fault?: MasklineError;
  /** Named, but not on disk at all: tools name a split whether they exported it or not. */
  readonly absent?: boolean;
  /** Found by so loose a guess that it does not stand in the way of a dataset's only sure split. */
  readonly doubtful?: boolean;
}

/** A format. Choosing among formats and splits, and giving all splits the same labels, is done for it. */
export interface Reader<Own extends Split = Split> {
  /** Whether `boxFormat` means anything to it. */
  readonly takesBoxFormat?: boolean;
  /** A tool's own files often stay beside what they were converted to, which is then what opens. */
  readonly givesWay?: boolean;
  /** A reader that takes this one's files for its own, and gives way where both recognise a path. */
  readonly refines?: Reader;
  /** The datasets of this format at a path that exists. */
  recognise(path: string, options: DatasetOptions): Awaitable<Source[]>;
  /** The splits of a source: those with usual names, and `options.split` if it has one of that name. */
  splits(path: string, options: DatasetOptions): Awaitable<Own[]>;
  /** For a split that is opened by its own path: all the splits, where the folder above it would not show them. */
  beside?(split: Own): Own[];
  /** Fills the draft with one split's images, annotations and categories. */
  read(draft: Draft, split: Own, all: readonly Own[]): Promise<void>;
  /** A split's categories alone, at as little cost as the format allows. */
  categories(split: Own, options: DatasetOptions, all: readonly Own[]): Awaitable<readonly Category[]>;
}
