/** Where rows go. src/render/records.ts names these fields, in this order. */
@unmanaged
export class Rows {
  /** The pixel that the planes start with. */
  left: i32;
  top: i32;
  /** The bytes from one row to the next. */
  step: i32;
  /** 4 for f32, which holds level x gain + bias. 1 for rounded levels. */
  valueBytes: i32;
  redPlane: usize;
  greenPlane: usize;
  bluePlane: usize;
  redGain: f32;
  greenGain: f32;
  blueGain: f32;
  redBias: f32;
  greenBias: f32;
  blueBias: f32;

  at(channel: i32, x: i32, y: i32): usize {
    const plane = load<usize>(changetype<usize>(this) + 4 * channel, offsetof<Rows>('redPlane'));
    return plane + (y - this.top) * this.step + (x - this.left) * this.valueBytes;
  }

  gain(channel: i32): f32 {
    return load<f32>(changetype<usize>(this) + 4 * channel, offsetof<Rows>('redGain'));
  }

  bias(channel: i32): f32 {
    return load<f32>(changetype<usize>(this) + 4 * channel, offsetof<Rows>('redBias'));
  }
}

// A neighbouring layer owns what follows a span. Putting it back after a loop that overran is quicker than a slow tail.

const KEPT = memory.data(3 * 64, 64);

export function copyLine(to: usize, from: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

export function keepBeyond(rows: Rows, right: i32, y: i32): void {
  for (let channel = 0; channel < 3; channel++) copyLine(KEPT + 64 * channel, rows.at(channel, right, y));
}

export function restoreBeyond(rows: Rows, right: i32, y: i32): void {
  for (let channel = 0; channel < 3; channel++) copyLine(rows.at(channel, right, y), KEPT + 64 * channel);
}
