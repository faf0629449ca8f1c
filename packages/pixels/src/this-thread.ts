import { createPlatform } from '#platform';
import { PixelThread } from './thread.js';

/** The package's only state, on the platform that `imports` in package.json chooses. Public functions hand its parts down. */
export const thread = new PixelThread(createPlatform());
