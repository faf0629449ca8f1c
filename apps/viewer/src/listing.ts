import { useEffect, useState } from 'preact/hooks';
import type { State } from './address.js';
import { type LastAnswer, route, useAnswer } from './answers.js';
import type { About, Listing, Survey } from './shared.js';

const POLL_MILLISECONDS = 400;

/** Asks again until the server has read and checked every image. */
export function useSurvey({ images }: About): Survey | undefined {
  const [version, setVersion] = useState(0);
  const { value } = useAnswer<Survey>('api/survey', { version });
  useEffect(() => {
    if (!value || (value.findings && value.imagesRead === images)) return undefined;
    const timer = setTimeout(() => setVersion(version + 1), POLL_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return value;
}

export function useListing({ results }: About, state: State, survey?: Survey): LastAnswer<Listing> {
  const byClass = state.class >= 0;
  const url = route('list', {
    class: byClass ? state.class : undefined,
    name: state.name || undefined,
    finding: state.finding || undefined,
    score: results && state.score,
  });
  const version = `${byClass && survey?.imagesRead} ${state.finding && !!survey?.findings}`;
  return useAnswer<Listing>(url, { version, delay: 30 });
}
