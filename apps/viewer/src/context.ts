import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Change, State } from './address.js';
import type { About } from './shared.js';

export interface Page {
  readonly about: About;
  readonly state: State;
  readonly change: Change;
}

export const PageContext = createContext<Page>(undefined!);

export const usePage = (): Page => useContext(PageContext);
