export { createCourier } from './courier.ts';
export { openTrail, scrub } from './trail.ts';
export type { Subject, Trail } from './trail.ts';
