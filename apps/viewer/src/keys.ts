import { useLayoutEffect, useRef } from 'preact/hooks';

/** By `event.key`, with `Shift+` before an arrow. */
export type Keys = Record<string, (() => void) | undefined>;

/** Whether the element has its own use for the key. */
function takes(target: EventTarget | null, key: string): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest('dialog')) return true;
  if (target.matches('[type=range]')) return /^(Arrow|Page|Home|End)/.test(key);
  return target.matches(key === 'Enter' ? 'input, select, button, a, summary' : 'input:not([type=checkbox]), select');
}

/** Shortcuts that hold anywhere on the page, while the component is on it. */
export function useKeys(keys: Keys): void {
  const latest = useRef(keys);
  latest.current = keys;
  useLayoutEffect(() => {
    const press = (event: KeyboardEvent) => {
      const { key, target, shiftKey, ctrlKey, metaKey, altKey } = event;
      // Many keyboards need AltGr or Option for a bracket.
      const isModified = metaKey || ((ctrlKey || altKey) && !'[]'.includes(key));
      const act = latest.current[shiftKey && key.startsWith('Arrow') ? `Shift+${key}` : key];
      if (!act || isModified || takes(target, key)) return;
      event.preventDefault();
      act();
    };
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  }, []);
}
