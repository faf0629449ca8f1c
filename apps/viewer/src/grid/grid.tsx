// Only the rows in sight exist.
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { anotherImage } from '../address.js';
import { usePage } from '../context.js';
import { useKeys } from '../keys.js';
import { clamp } from '../numbers.js';
import { useSize } from '../size.js';
import { CAPTION_HEIGHT, Tile } from './tile.js';

export const TILE_WIDTHS = { min: 120, max: 480 };

const [GAP, SPARE_ROWS] = [10, 1];

/** No browser lays out much more. Past it, a pixel of scrolling passes more than a pixel of rows. */
const MOST_HEIGHT = 16_000_000;

function layOut(count: number, room: { width: number; height: number }, wanted: number, pictures: number) {
  const columns = Math.max(Math.round((room.width - GAP) / (pictures * wanted + GAP)), 1);
  const width = Math.floor((room.width - GAP) / columns) - GAP;
  const picture = { width: Math.floor(width / pictures), height: Math.round((0.75 * width) / pictures) };
  const pitch = picture.height + CAPTION_HEIGHT + GAP;
  const rowsHeight = Math.ceil(count / columns) * pitch + GAP;
  const height = Math.min(rowsHeight, MOST_HEIGHT);
  const speed = height < rowsHeight ? (rowsHeight - room.height) / (height - room.height) : 1;
  return { columns, width, picture, pitch, height, speed };
}

export function Grid({ images }: { images: readonly number[] }) {
  const { about, state, change } = usePage();
  const element = useRef<HTMLDivElement>(null);
  const room = useSize(element);
  const wanted = clamp(state.tile, TILE_WIDTHS.min, TILE_WIDTHS.max);
  const { columns, width, picture, pitch, height, speed } = layOut(images.length, room, wanted, about.results ? 2 : 1);
  const [scrolled, setScrolled] = useState(0);
  const place = useMemo(() => images.indexOf(state.image), [images, state.image]);
  const rowOf = (position: number) => Math.floor(position / columns);
  const rowAt = (scrollTop: number) => Math.floor((scrollTop * speed + GAP) / pitch);
  const isLaidOut = width > 0;

  // Follows the address, and keeps the same images in sight when the layout changes.
  useLayoutEffect(() => {
    const own = element.current!;
    if (!isLaidOut || rowAt(own.scrollTop) === rowOf(state.top)) return;
    own.scrollTop = (rowOf(state.top) * pitch) / speed;
    setScrolled(own.scrollTop);
  }, [state.top, columns, pitch, height]);

  function select(position: number) {
    const own = element.current!;
    const next = place < 0 ? clamp(state.top, 0, images.length - 1) : clamp(position, 0, images.length - 1);
    const top = rowOf(next) * pitch;
    own.scrollTop = clamp(own.scrollTop * speed, top + pitch + GAP - room.height, top) / speed;
    own.focus();
    change(anotherImage(images[next]));
  }
  const open = (image: number) => change({ ...anotherImage(image), tab: 'image' }, 'push');
  const page = columns * Math.max(Math.floor(room.height / pitch), 1);
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns, PageUp: -page, PageDown: page };
  const jumps = { ...steps, Home: -Infinity, End: Infinity };
  useKeys({
    ...Object.fromEntries(Object.entries(jumps).map(([key, by]) => [key, () => select(place + by)])),
    Enter: () => open(images[Math.max(place, 0)]),
  });

  const first = Math.max(rowAt(scrolled) - SPARE_ROWS, 0) * columns;
  const end = (rowAt(scrolled) + Math.ceil(room.height / pitch) + 1 + SPARE_ROWS) * columns;
  return (
    <div
      class="grid"
      role="listbox"
      aria-label="Images"
      aria-busy={!isLaidOut}
      aria-activedescendant={place >= first && place < end ? `image-${state.image}` : undefined}
      tabIndex={0}
      ref={element}
      onScroll={({ currentTarget: { scrollTop } }) => {
        setScrolled(scrollTop);
        if (rowAt(scrollTop) !== rowOf(state.top)) change({ top: rowAt(scrollTop) * columns });
      }}
    >
      <div role="presentation" style={{ height: `${isLaidOut ? height : 0}px` }}>
        {(isLaidOut ? images.slice(first, end) : []).map((image, i) => (
          <div
            key={image}
            id={`image-${image}`}
            class="tile"
            role="option"
            aria-selected={image === state.image}
            aria-posinset={first + i + 1}
            aria-setsize={images.length}
            style={{
              left: `${GAP + (i % columns) * (width + GAP)}px`,
              top: `${GAP + rowOf(first + i) * pitch - scrolled * (speed - 1)}px`,
              width: `${width}px`,
            }}
            onClick={() => open(image)}
          >
            <Tile image={image} {...picture} />
          </div>
        ))}
      </div>
    </div>
  );
}
