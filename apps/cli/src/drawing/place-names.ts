// Shared with the viewer's page, so it imports nothing.
interface Extent {
  readonly width: number;
  readonly height: number;
}

/** The size of a name's tag, and the left, top, right and bottom of what it names. */
export interface WantedName extends Extent {
  readonly box: readonly number[];
}

export interface PlacedName extends Extent {
  readonly x: number;
  readonly y: number;
}

const overlap = (a: PlacedName, b: PlacedName): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/**
 * A place for each name at a corner of its box, whole inside the frame and clear of the others, or none if there is no
 * such place. Earlier names choose first.
 */
export function placeNames(names: readonly WantedName[], frame: Extent): (PlacedName | undefined)[] {
  const taken: PlacedName[] = [];
  return names.map(({ box: [left, top, right, bottom], width, height }) => {
    if (width > frame.width || height > frame.height) return undefined;
    const place = [left, right - width]
      .flatMap((x) => [top - height, top, bottom, bottom - height].map((y) => [x, y]))
      .map(([x, y]) => ({
        x: Math.min(Math.max(x, 0), frame.width - width),
        y: Math.min(Math.max(y, 0), frame.height - height),
        width,
        height,
      }))
      .find((each) => !taken.some((other) => overlap(each, other)));
    if (place) taken.push(place);
    return place;
  });
}
