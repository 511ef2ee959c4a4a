export { createMatcher } from './matcher.ts';
export type { ChangeRule, Pattern, Phrasing, Vocabulary } from './phrasing.ts';
export type { Courtesy, Matcher, Ruling } from './ruling.ts';
