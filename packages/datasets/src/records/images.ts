import { basename, isAbsolute } from 'node:path';
import { MasklineError } from '@maskline/core';
import { toId } from '@maskline/core/plugin';
import { readPicture } from '@maskline/pixels';
import { dataFault } from '../faults.js';
import { imagePath } from '../files.js';
import { show } from '../findings.js';
import { completeImages, rejectFile, setDeclaredSize } from '../image-files.js';
import { forEachIndex } from '../many-files.js';
import type { Draft, DraftImage } from '../store/draft.js';
import { badRecord, type Cells, isMissing, UnreadKeys } from './cells.js';

/** An element of the file of records. */
export interface Entry {
  /** Its `image` is an absolute path, or the name of a file beside the records, which stands for its content. */
  readonly record: Cells;
  /** Why the writer could not put the record into JSON. */
  readonly fault?: string;
  /** An EXIF orientation that the image had, and that the writer did not apply to its pixels. */
  readonly orientation?: number;
}

/** Gives the draft one image for each record, good or bad, so that an image's position is its record's index. */
export class RecordImages {
  private readonly keys: UnreadKeys;
  private readonly indexOfId = new Map<string, number>();
  private readonly indexOfPath = new Map<string, number>();

  constructor(private readonly draft: Draft) {
    const { fields = [], imageFields = [] } = draft.options;
    this.keys = new UnreadKeys([...fields, ...imageFields]);
  }

  add(entry: Entry): void {
    const { draft } = this;
    const { record } = entry;
    const index = draft.images.length;
    const name = typeof record.image === 'string' ? record.image : '';
    const id = isMissing(record.image_id) ? index : (toId(record.image_id) ?? index);
    const fields = draft.imageFields.pick(record);
    // Only the base name is hashed, so the fingerprint stays when the images move.
    const image: DraftImage = { id, name, writtenName: basename(name), width: 0, height: 0, fields };
    draft.images.push(image);
    try {
      this.check(entry, image, index);
    } catch (error) {
      return rejectFile(draft, image, dataFault(error, { imageId: id }));
    }
    if (!isMissing(record.width) || !isMissing(record.height)) {
      setDeclaredSize(draft, image, record.width ?? undefined, record.height ?? undefined);
    }
  }

  /** Reads every header, so that a file that is missing or of another size is known by its record. */
  async finish(): Promise<void> {
    const { draft } = this;
    const { exif, whiteLevel } = draft.options;
    this.keys.report(draft.findings);
    const sized = draft.images.filter(({ width }) => width > 0);
    await completeImages(draft, { mayLeaveFolder: true });
    await forEachIndex(sized.length, async (position) => {
      const image = sized[position];
      const { id: imageId, width, height } = image;
      const file = imagePath(draft.folder, image.name);
      const warn = (code: string, message: string): void => draft.findings.warn(code, message, { imageId });
      try {
        if (!image.unreadable) await readPicture(file, { exif, whiteLevel, size: { width, height }, warn });
      } catch (error) {
        rejectFile(draft, image, dataFault(error, { file, imageId }));
      }
    });
  }

  private check({ record, fault, orientation }: Entry, { id, name }: DraftImage, index: number): void {
    const { findings } = this.draft;
    const place = { file: `record ${index}` };
    if (fault !== undefined) throw badRecord(fault);
    this.keys.check(record, index);
    if (!isMissing(record.image_id) && toId(record.image_id) === undefined) {
      throw badRecord(`image_id must be an integer or a string, but is ${show(record.image_id)}`);
    }
    const [sameId, samePath] = [this.indexOfId.get(String(id)), this.indexOfPath.get(name)];
    if (sameId !== undefined) {
      throw new MasklineError('REPEATED_IMAGE_ID', `record ${sameId} has the id ${show(id)} too`);
    }
    this.indexOfId.set(String(id), index);
    if (samePath !== undefined) {
      findings.warn('REPEATED_IMAGE_FILE', `records ${samePath} and ${index} are both of ${name}`, place);
    } else if (isAbsolute(name)) this.indexOfPath.set(name, index);
    if (orientation !== undefined) {
      const message = `the image has EXIF orientation ${orientation}, but came as pixels, which are taken as they are; \`exif: 'apply'\` turns them`;
      findings.warn('EXIF_NOT_APPLIED', message, place);
    }
  }
}
