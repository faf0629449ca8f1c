export { perspective, type PerspectiveOptions } from './perspective.js';
