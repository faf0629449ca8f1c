import type { Ref } from 'preact';
import { Facts } from './facts.js';

const KEYS = [
  ['1  2  3', 'Dataset, image, pipeline'],
  ['←  →', 'Another image'],
  ['↑  ↓', 'Another row of the grid, or another draw'],
  ['Enter  Esc', 'Open the image, and go back'],
  ['/', 'Filter by file name'],
  ['+  −  0', 'Zoom in, zoom out, fit'],
  ['Shift + arrows', 'Pan'],
  ['[  ]', 'Details of each instance in turn'],
  ['m  b  k  r  c  n', 'Masks, boxes, keypoints, rotated boxes, class map, names'],
  ['i', 'Colour by class or by instance'],
  [',  .', 'Step through the transforms'],
  ['d', 'New draws'],
] as const;

export function Help({ dialog }: { dialog: Ref<HTMLDialogElement> }) {
  return (
    <dialog ref={dialog} aria-label="Keys">
      <h2>Keys</h2>
      <Facts rows={KEYS} />
      <form method="dialog">
        <button class="plain">Close</button>
      </form>
    </dialog>
  );
}
