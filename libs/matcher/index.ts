export { createMatcher } from './matcher.ts';
export type { Courtesy, Matcher, Ruling } from './ruling.ts';
