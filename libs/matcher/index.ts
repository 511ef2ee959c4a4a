export { createMatcher } from './matcher.ts';
export { isAny } from './phrasing.ts';
export type { ChangeRule, OrderPattern, Pattern, Phrasing, Value, Vocabulary } from './phrasing.ts';
export type { Earlier, Matcher, Ruling } from './ruling.ts';
export { scheduleNotices, timingWarnings } from './timing.ts';
