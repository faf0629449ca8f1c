import { closest } from '@maskline/core/plugin';
import { show } from './findings.js';

/** A class name with one spelling of its accents and spaces, so that names that look alike are alike. */
export const toName = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

/** A question to put before the rest of a message, or nothing if no name is near. */
export function nearestName(key: string | number, names: readonly string[]): string {
  const nearest = typeof key === 'string' ? closest(key, names) : undefined;
  return nearest === undefined ? '' : `did you mean ${show(nearest)}? `;
}
