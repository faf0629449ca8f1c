import { useMemo } from 'preact/hooks';
import { anotherImage } from '../address.js';
import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import { grouped } from '../numbers.js';

/** Goes through the images that the grid shows, in its order. */
export function Pager({ images = [], name }: { images?: readonly number[]; name?: string }) {
  const { state, change } = usePage();
  const place = useMemo(() => images.indexOf(state.image), [images, state.image]);
  const turn = (by: number) => {
    const image = images[place + by];
    return image === undefined ? undefined : () => change(anotherImage(image));
  };
  const [previous, next] = [turn(-1), turn(1)];
  useKeys({ ArrowLeft: previous, ArrowRight: next });
  return (
    <div class="pager">
      <button class="round" aria-label="Previous image" disabled={!previous} onClick={previous}>
        ‹
      </button>
      <button class="round" aria-label="Next image" disabled={!next} onClick={next}>
        ›
      </button>
      <strong title={name}>{name}</strong>
      <span class="dim">{place >= 0 && `${grouped(place + 1)} of ${grouped(images.length)}`}</span>
    </div>
  );
}
