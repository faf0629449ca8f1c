import { nodePlatform } from './node/platform.js';
import { PixelThread } from './thread.js';

/** The package's only state, and the only place that chooses a platform. Public functions hand its parts down. */
export const thread = new PixelThread(nodePlatform());
