export { type CheckName, checkTransform, type CheckTransformOptions } from './check-transform.js';
