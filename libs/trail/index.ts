export { createCourier } from './courier.ts';
export { scrub } from './scrub.ts';
export { openTrail } from './trail.ts';
export type { Subject, Trail } from './trail.ts';
