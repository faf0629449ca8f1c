export { copyPaste, type CopyPasteOptions } from './copy-paste.js';
export { cutmix, type CutmixOptions } from './cutmix.js';
export { mixup, type MixupOptions } from './mixup.js';
export { mosaic, type MosaicOptions } from './mosaic.js';
