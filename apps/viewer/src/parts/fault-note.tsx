import type { Fault } from '../shared.js';

export function FaultNote({ fault, mild }: { fault?: Fault; mild?: boolean }) {
  if (!fault) return null;
  return (
    <p class={mild ? 'fault mild' : 'fault'} role={mild ? 'note' : 'alert'}>
      <code>{fault.code}</code> {fault.message}
    </p>
  );
}
