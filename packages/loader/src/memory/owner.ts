import { SharingLimit } from './sharing.js';
import type { Delivery, MemoryPlan, Permit } from './thread-memory.js';
import type { Spare, Transport } from './transport.js';

/** A batch's place in the line for memory, from its order until the caller has it. */
export interface Ticket extends Permit {
  takeSpare(): Spare | undefined;
  /** Whether `takeSpare` would give something now. */
  readonly hasSpare: boolean;
}

interface Place {
  /** The largest batch that its memory has held, if it has any yet. */
  resident?: number;
  answer?: (granted: boolean) => void;
}

/** The batches that the size of the next is judged by. */
const RECENT = 16;

/** Memory that is this many times larger than recent batches is not kept, or one outlier would throttle for good. */
const OVERSIZE = 2;

/** Of the caller's unreleased batches, so many of the latest count. Older ones are kept on purpose, or garbage. */
const COUNTED_HELD = 3;

const largest = (sizes: readonly number[]): number => Math.max(0, ...sizes);

/**
 * Keeps a run's batches within their part of the budget, on the caller's thread. Reused memory grows to the largest batch
 * that it meets, so each batch counts as that large, and the budget becomes a number of batches. Earlier ones go first,
 * and the one that a read waits for always does.
 */
export class MemoryOwner {
  /** Called when a release has made room. */
  onRelease = (): void => undefined;
  private readonly line = new Map<Ticket, Place>();
  private readonly spares: { readonly spare: Spare; readonly resident: number }[] = [];
  private readonly recent: { readonly bytes: number; readonly resident: number }[] = [];
  private readonly handed: { released: boolean }[] = [];
  private readonly sharing: SharingLimit;
  private readonly room: number;
  private awaited?: Ticket;
  private closed = false;

  /** `deepest` is the most batches that are ever on order. */
  constructor(
    { budget }: MemoryPlan,
    private readonly transport: Transport,
    private readonly deepest: number,
  ) {
    this.room = budget.batches;
    this.sharing = new SharingLimit(Math.min(budget.batches, 2 ** 32) / 4);
  }

  /** Whether one more batch may be ordered ahead. */
  get hasRoom(): boolean {
    return this.line.size < this.places;
  }

  /** Whether this batch may take memory now. */
  isDue(ticket: Ticket): boolean {
    const position = [...this.line.keys()].indexOf(ticket);
    return position >= 0 && (ticket === this.awaited || position < this.places);
  }

  issue(): Ticket {
    const place: Place = {};
    const hasSpare = (): boolean => this.spares.length > 0 && place.resident === undefined && this.isDue(ticket);
    const ticket: Ticket = {
      // Batches that are smaller than an even share all fit, so they need not ask, even before any size is known.
      credit: Math.max(this.expected, this.room / (this.deepest + COUNTED_HELD)),
      mayShare: this.sharing.allows,
      ask: (bytes) => this.ask(ticket, bytes),
      get hasSpare() {
        return hasSpare();
      },
      takeSpare: () => {
        const taken = hasSpare() ? this.spares.pop() : undefined;
        place.resident ??= taken?.resident;
        return taken?.spare;
      },
    };
    this.line.set(ticket, place);
    return ticket;
  }

  /** A read is waiting for this batch. */
  hurry(ticket: Ticket): void {
    this.awaited = ticket;
    this.grant();
  }

  made(ticket: Ticket, { bytes }: Delivery): void {
    const place = this.line.get(ticket);
    if (place) this.noteSize(bytes, (place.resident = Math.max(place.resident ?? 0, bytes)));
  }

  /** Ends a ticket whose batch goes to the caller, and gives the batch's `release`. */
  handOver(ticket: Ticket, { parcel, bytes }: Delivery): () => void {
    const resident = this.line.get(ticket)?.resident ?? bytes;
    this.line.delete(ticket);
    const state = { released: false };
    if (this.handed.push(state) > COUNTED_HELD) this.handed.shift();
    const endSharing = this.sharing.lend(parcel, resident);
    return () => {
      if (state.released) return;
      state.released = true;
      endSharing();
      this.keep(this.transport.takeBack(parcel), resident);
      this.grant();
      this.onRelease();
    };
  }

  /** Ends a ticket that gives the caller nothing. */
  cancel(ticket: Ticket): void {
    this.line.get(ticket)?.answer?.(false);
    this.line.delete(ticket);
  }

  /** Takes back a batch that was made and is not wanted. */
  recover({ parcel, bytes }: Delivery): void {
    this.keep(this.transport.takeBack(parcel), bytes);
  }

  /** Keeps memory for a later batch, if there is room for it. */
  keep(spare: Spare, resident = this.expected): void {
    if (spare.segment === undefined && Object.keys(spare.buffers).length === 0) return;
    const inUse = [...this.line.values()].filter((place) => place.resident !== undefined).length;
    const fits = inUse + this.spares.length < Math.max(Math.min(this.capacity, this.deepest + 1), 1);
    const oversize = resident > OVERSIZE * largest(this.recent.map(({ bytes }) => bytes));
    if (fits && !oversize && !this.closed) this.spares.push({ spare, resident });
    else this.transport.discard(spare);
  }

  close(): void {
    this.closed = true;
    this.onRelease = () => undefined;
    for (const { spare } of this.spares.splice(0)) this.transport.discard(spare);
  }

  private get expected(): number {
    return largest(this.recent.map(({ resident }) => resident));
  }

  /** The batches that there is room for, beside those that the caller holds. */
  private get capacity(): number {
    return Math.floor(this.room / this.expected) - this.handed.filter(({ released }) => !released).length;
  }

  /** With room for none, the next batch may still begin once the caller holds nothing. */
  private get places(): number {
    return Math.max(this.capacity, Number(this.handed.every(({ released }) => released)));
  }

  private ask(ticket: Ticket, bytes: number): Promise<boolean> {
    const place = this.line.get(ticket);
    if (!place) return Promise.resolve(false);
    this.noteSize(bytes, bytes);
    return new Promise((resolve) => {
      place.answer = resolve;
      this.grant();
    });
  }

  private grant(): void {
    for (const [ticket, place] of this.line) {
      if (!place.answer || !this.isDue(ticket)) continue;
      place.answer(true);
      place.answer = undefined;
    }
  }

  private noteSize(bytes: number, resident: number): void {
    if (this.recent.push({ bytes, resident }) > RECENT) this.recent.shift();
  }
}
