/** A seeded stream of draws. Its values for given keys never change between releases. */
export interface Random {
  /** Uniform in [low, high). */
  between(low: number, high: number): number;
  /** Uniform from low to high, both included. */
  integer(low: number, high: number): number;
  /** True with this probability. A certain outcome uses no draw. */
  chance(probability: number): boolean;
  pick<T>(items: readonly T[]): T;
  /** A shuffled copy. */
  shuffle<T>(items: Iterable<T>): T[];
}

type Key = number | string;

/** A stream that depends on each key apart: (1, 2), (2, 1) and (3, 0) have nothing in common. */
export function createRandom(...keys: readonly Key[]): Random {
  return lazyRandom(() => keys);
}

/** Asks for the keys at the first draw, since many transforms never draw. */
export function lazyRandom(keys: () => readonly Key[]): Random {
  let next: (() => number) | undefined;
  const unit = (): number => {
    next ??= generator(hashKeys(keys()));
    return ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
  };
  const integer = (low: number, high: number): number => low + Math.floor(unit() * (high - low + 1));
  return {
    between: (low, high) => low + unit() * (high - low),
    integer,
    chance: (probability) => probability >= 1 || (probability > 0 && unit() < probability),
    pick: (items) => items[integer(0, items.length - 1)],
    shuffle(items) {
      const copy = [...items];
      for (let last = copy.length - 1; last > 0; last--) {
        const other = integer(0, last);
        [copy[last], copy[other]] = [copy[other], copy[last]];
      }
      return copy;
    },
  };
}

/** MurmurHash3's finaliser: each input bit reaches each output bit. */
function avalanche(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  word = Math.imul(word ^ (word >>> 13), 0xc2b2ae35);
  return word ^ (word >>> 16);
}

const numberBits = new DataView(new ArrayBuffer(8));

/** Four words of state. A key's type and length go in first, so that two lists never feed the same words. */
function hashKeys(keys: readonly Key[]): number[] {
  let [a, b, c, d] = [0x243f6a88, 0x13198a2e, 0x299f31d0, 0x082efa98];
  const absorb = (word: number): void => {
    a = avalanche((a ^ word) + d);
    b = avalanche(b + a);
    c = avalanche(c + b);
    d = avalanche(d + c);
  };
  for (const key of keys) {
    if (typeof key === 'number') {
      numberBits.setFloat64(0, key + 0);
      absorb(-1);
      absorb(numberBits.getInt32(0));
      absorb(numberBits.getInt32(4));
    } else {
      absorb(key.length);
      for (let i = 0; i < key.length; i++) absorb(key.charCodeAt(i));
    }
  }
  absorb(-2);
  return [a, b, c, d];
}

/** The sfc32 generator. */
function generator([a, b, c, counter]: number[]): () => number {
  return () => {
    const word = (a + b + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + word) | 0;
    return word;
  };
}
