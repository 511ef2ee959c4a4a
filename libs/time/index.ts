export { programTime } from './program-time.ts';
export {
  formatInstant,
  formatMoment,
  formatWindow,
  isTimezone,
  readTime,
  resolveWindow,
  Window,
  windowParams,
} from './window.ts';
export type { Clock, WindowParams } from './window.ts';
