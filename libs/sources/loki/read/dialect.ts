import type { Dialect } from '#libs/sources/kit';

export const dialect: Dialect = {
  source: 'loki',
  root: '/loki/api/v1',
  selectorParam: 'query',
  hasInstantSelectors: false,
  time: (seconds) => `${seconds}000000000`,
  bounds: () => ({}),
  // Loki puts points on multiples of the step, each for the step before it, so the window widens to whole steps.
  grid(from, to, step) {
    const first = Math.floor(from / step) * step;
    return { from: first, start: first + step, end: Math.ceil(to / step) * step };
  },
};
