import type { Box, EncodedPicture } from '@maskline/core';
import type { Header } from './image-info.js';

/** A picture whose size is that of a part of its file, and whose decode is moved to where that part lies. */
export interface Region extends EncodedPicture {
  readonly within: { readonly whole: EncodedPicture; readonly box: Box; readonly header: Header };
}

export const isRegion = (picture: EncodedPicture): picture is Region => 'within' in picture;
