// Asks the server.
import { useEffect, useState } from 'preact/hooks';
import type { Fault, Scene } from './shared.js';

export interface Answer<Value> {
  readonly value?: Value;
  readonly fault?: Fault;
}

/** It stays until the next is there, and is `stale` meanwhile. */
export type LastAnswer<Value> = Answer<Value> & { readonly stale: boolean };

const GONE: Fault = { code: 'NO_ANSWER', message: 'maskline view does not answer. Start it again, and reload.' };

/** By scene. A picture is decoded before its scene is shown, so that it appears together with its labels. */
export const pictures = new WeakMap<Scene, HTMLImageElement>();

export function route(name: string, parameters: Record<string, string | number | undefined>): string {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return `api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
}

export async function ask<Value>(url: string, signal: AbortSignal): Promise<Answer<Value>> {
  const response = await fetch(url, { signal }).catch(() => undefined);
  const body = await response?.json().catch(() => undefined);
  if (!response?.ok || body === undefined) return { fault: body ?? GONE };
  const scene: Scene = body.scene ?? body;
  if (scene.picture) {
    const picture = Object.assign(new Image(), { src: scene.picture });
    // A browser that is short of memory refuses to decode ahead, and still draws.
    await picture.decode().catch(() => undefined);
    pictures.set(scene, picture);
  }
  return { value: body };
}

interface AskOptions<Value> {
  /** Milliseconds in which a question may still be withdrawn. */
  readonly delay?: number;
  /** When this changes, the same question is asked again. */
  readonly version?: unknown;
  /** Answers that need no question. New ones are added. */
  readonly known?: Pick<Map<string, Value>, 'get'> & { set(url: string, value: Value): void };
}

export function useAnswer<Value>(
  url: string | undefined,
  { delay = 0, version, known }: AskOptions<Value> = {},
): LastAnswer<Value> {
  const [last, setLast] = useState<Answer<Value> & { url?: string }>({});
  const value = url === undefined ? undefined : known?.get(url);
  useEffect(() => {
    if (url === undefined) return undefined;
    if (value) return setLast({ value, url });
    const withdrawal = new AbortController();
    const timer = setTimeout(async () => {
      const answer = await ask<Value>(url, withdrawal.signal);
      if (answer.value) known?.set(url, answer.value);
      if (!withdrawal.signal.aborted) setLast({ ...answer, url });
    }, delay);
    return () => {
      clearTimeout(timer);
      withdrawal.abort();
    };
  }, [url, version]);
  return value ? { value, stale: false } : { ...last, stale: last.url !== url };
}
