// The page's state, which is the query of its address. Only what differs from the start is written there.
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { About } from './shared.js';

export const startOf = ({ look, start }: About) => ({
  tab: 'grid',
  image: 0,
  /** The key of the instance whose details stay open. */
  mark: '',

  class: -1,
  name: '',
  finding: '',
  /** The place in the list of the first image in sight. */
  top: 0,
  tile: 220,

  hide: look.hidden.join(),
  color: look.byInstance ? 'instance' : 'class',
  /** 1 fits the picture. `x` and `y` are the point in the middle, as shares of its sides. */
  zoom: 1,
  x: 0.5,
  y: 0.5,

  recipe: start.recipe,
  set: JSON.stringify(start.set),
  eval: start.eval,
  /** As typed, so that the server judges them. */
  seed: String(start.seed),
  epoch: '0',
  /** The draws in sight are `draws` in number, from `first`. `draw` is the chosen one among them. */
  first: 0,
  draws: 5,
  draw: 0,
  /** Which of the samples that one image became. */
  view: 0,
  /** -1 is the last. */
  step: -1,

  score: 0.3,
});

export type State = ReturnType<typeof startOf>;

/** `push` makes it a stop for the browser's back button. */
export type Change = (changes: Partial<State>, history?: 'push') => void;

export const WHOLE_PICTURE = { zoom: 1, x: 0.5, y: 0.5 };

/** What belongs to one image, and so ends when another is shown. */
export const anotherImage = (image: number): Partial<State> => ({ image, mark: '', ...WHOLE_PICTURE });

/** Browsers refuse a page that rewrites its address as often as a drag would. */
const WRITE_MILLISECONDS = 200;

function read(start: State): State {
  const query = new URLSearchParams(location.search);
  const entries = Object.entries(start).map(([name, usual]) => {
    const text = query.get(name);
    if (text === null) return [name, usual];
    if (typeof usual === 'number') return [name, text !== '' && Number.isFinite(+text) ? +text : usual];
    return [name, typeof usual === 'boolean' ? text === 'true' : text];
  });
  return Object.fromEntries(entries);
}

function addressOf(state: State, start: State): string {
  const changed = Object.entries(state).filter(([name, value]) => value !== start[name as keyof State]);
  const text = (value: unknown) => String(typeof value === 'number' ? +value.toFixed(5) : value);
  const query = new URLSearchParams(changed.map(([name, value]) => [name, text(value)])).toString();
  return query ? `?${query}` : location.pathname;
}

function createStore(start: State, show: (state: State) => void) {
  let state = read(start);
  let [timer, written] = [0, -Infinity];
  const write = (how: 'pushState' | 'replaceState' = 'replaceState') => {
    clearTimeout(timer);
    written = performance.now();
    history[how](null, '', addressOf(state, start));
  };
  const change: Change = (changes, push) => {
    if (push) write();
    show((state = { ...state, ...changes }));
    const wait = written + WRITE_MILLISECONDS - performance.now();
    clearTimeout(timer);
    if (push) write('pushState');
    else if (wait <= 0) write();
    else timer = setTimeout(write, wait);
  };
  const reread = () => {
    clearTimeout(timer);
    show((state = read(start)));
  };
  return { change, reread };
}

export function useAddress(start: State): [State, Change] {
  const [state, show] = useState(() => read(start));
  const { change, reread } = useMemo(() => createStore(start, show), []);
  useEffect(() => {
    addEventListener('popstate', reread);
    return () => removeEventListener('popstate', reread);
  }, []);
  return [state, change];
}
