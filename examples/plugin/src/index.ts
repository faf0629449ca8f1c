export { sensorNoise, type SensorNoiseOptions } from './sensor-noise.js';
export { stretch, type StretchOptions } from './stretch.js';
