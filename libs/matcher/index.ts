export { createMatcher } from './matcher.ts';
export { isAny } from './phrasing.ts';
export type { ChangeRule, OrderPattern, Pattern, Phrasing, Value, Vocabulary } from './phrasing.ts';
export type { TeamPhrases } from './team-phrases.ts';
export type { Courtesy, Matcher, Ruling } from './ruling.ts';
