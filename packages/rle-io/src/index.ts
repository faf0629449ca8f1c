export { readSegmentation } from './read-segmentation.js';
