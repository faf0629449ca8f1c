import type { Platform } from '../platform.js';
import { FILE_SHARE, type PixelPool } from './pixel-pool.js';

/** A sample's wish for room for its pictures. */
export interface RoomRequest {
  readonly allowance: number;
  /** What its pictures need beyond those that are there. It changes as others come and go. */
  missingBytes(): number;
}

export interface Applicant extends RoomRequest {
  /** Takes the room before it returns. */
  start(): void;
}

/** A sample that holds pictures for a render that may never come. */
export interface Tenant {
  /** Gives up its room before it returns. */
  makeWay(): void;
}

/** Views of one picture take no more room than one does, so their number needs a bound of its own. */
const MOST_TENANTS = 4096;

/**
 * Gives samples room for their pictures, in order. It cannot deadlock, since room is held only by reads and decodes,
 * which end by themselves, and by tenants, which are made to leave.
 */
export class Admission {
  private readonly waiting = new Set<Applicant>();
  /** Oldest first. */
  private readonly tenants = new Set<Tenant>();
  private reviewing = false;

  constructor(
    private readonly platform: Pick<Platform, 'nextTurn'>,
    private readonly pool: PixelPool,
    private readonly takenBytes: () => number,
  ) {}

  /** If so, the caller takes the room at once. If not, it may queue. */
  admitsNow(request: RoomRequest): boolean {
    const admitted = this.waiting.size === 0 ? this.fits(request) : request.missingBytes() === 0;
    if (admitted) this.pool.allowance = request.allowance;
    return admitted;
  }

  queue(applicant: Applicant): void {
    this.waiting.add(applicant);
    this.reviewSoon();
  }

  addTenant(tenant: Tenant): void {
    this.tenants.add(tenant);
    this.evictWhile(() => this.tenants.size > MOST_TENANTS);
  }

  removeTenant(tenant: Tenant): void {
    this.tenants.delete(tenant);
  }

  /**
   * Call when a sample's decodes end, or it gives its pictures back. It waits a turn, so that a batch that is ready is assembled rather than made to
   * leave, and so that a sample that a transform has just rendered still finds its pictures.
   */
  reviewSoon(): void {
    if (this.reviewing || (this.waiting.size === 0 && !this.pool.isOverfull)) return;
    this.reviewing = true;
    void this.platform.nextTurn().then(() => {
      this.reviewing = false;
      this.review();
    });
  }

  private review(): void {
    // While samples wait, idle buffers are about to be reused.
    if (this.waiting.size === 0) return this.pool.trim();
    for (const first of this.waiting) {
      this.evictWhile(() => !this.fits(first));
      if (!this.fits(first)) return;
      this.start(first);
      // Other views of its pictures go with it, so that those are decoded once.
      for (const other of this.waiting) if (other.missingBytes() === 0) this.start(other);
    }
  }

  private start(applicant: Applicant): void {
    this.waiting.delete(applicant);
    this.pool.allowance = applicant.allowance;
    applicant.start();
  }

  private evictWhile(isCrowded: () => boolean): void {
    for (const tenant of this.tenants) {
      if (!isCrowded()) return;
      this.tenants.delete(tenant);
      tenant.makeWay();
    }
  }

  private fits(request: RoomRequest): boolean {
    const [taken, missing] = [this.takenBytes(), request.missingBytes()];
    return taken === 0 || missing === 0 || taken + missing <= request.allowance * (1 - FILE_SHARE);
  }
}
