import type { ComponentChildren } from 'preact';
import type { Fault } from '../shared.js';

export function FaultNote({ fault, mild, children }: { fault?: Fault; mild?: boolean; children?: ComponentChildren }) {
  if (!fault) return null;
  return (
    <p class={mild ? 'fault mild' : 'fault'} role={mild ? 'note' : 'alert'}>
      <code>{fault.code}</code> {fault.message} {children}
    </p>
  );
}
