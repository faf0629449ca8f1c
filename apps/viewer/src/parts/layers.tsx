import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import type { Layer } from '../shared.js';
import { Choice } from './choice.js';

const LAYERS: readonly (readonly [layer: Layer, name: string, key: string])[] = [
  ['masks', 'Masks', 'm'],
  ['boxes', 'Boxes', 'b'],
  ['keypoints', 'Keypoints', 'k'],
  ['rotated', 'Rotated', 'r'],
  ['regions', 'Class map', 'c'],
  ['names', 'Names', 'n'],
];

export function Layers() {
  const { state, change } = usePage();
  const hidden = state.hide.split(',');
  const toggle = (layer: Layer) => {
    const next = LAYERS.map(([each]) => each).filter((each) => hidden.includes(each) !== (each === layer));
    change({ hide: next.join() });
  };
  useKeys({
    ...Object.fromEntries(LAYERS.map(([layer, , key]) => [key, () => toggle(layer)])),
    i: () => change({ color: state.color === 'instance' ? 'class' : 'instance' }),
  });
  return (
    <>
      <div class="layers" role="group" aria-label="Layers">
        {LAYERS.map(([layer, name, key]) => (
          <button aria-pressed={!hidden.includes(layer)} title={`${name} (${key})`} onClick={() => toggle(layer)}>
            {name}
          </button>
        ))}
      </div>
      <Choice
        name="Colour (i)"
        choices={[
          ['class', 'By class'],
          ['instance', 'By instance'],
        ]}
        value={state.color}
        choose={(color) => change({ color })}
      />
    </>
  );
}
