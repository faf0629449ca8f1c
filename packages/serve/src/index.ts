export { serve } from './serve.js';
export type { Resolvers } from './session.js';
