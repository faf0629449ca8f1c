import type { ComponentChildren } from 'preact';
import type { Fault } from '../shared.js';
import { FaultNote } from './fault-note.js';

interface Props {
  readonly caption?: ComponentChildren;
  readonly fault?: Fault;
  readonly stale?: boolean;
  readonly chosen?: boolean;
  readonly choose?: () => void;
  readonly children: ComponentChildren;
}

/** The frame around a stage, where its fault shows too. */
export function Pane({ caption, fault, stale, chosen, choose, children }: Props) {
  return (
    <figure class={chosen ? 'pane chosen' : 'pane'} aria-busy={!!stale} onClick={choose}>
      {caption && <figcaption>{caption}</figcaption>}
      {children}
      <FaultNote fault={fault} />
    </figure>
  );
}
