// Turns a message in Korean or English into an intent and, when every word is explained, a recipe. It calls no model.
// The grammar is here; each source supplies its own words. The classifier service is its main user.
export { createMatcher } from './matcher.ts';
export {
  isAny,
  type ChangeRule,
  type OrderPattern,
  type Pattern,
  type Phrasing,
  type Value,
  type Vocabulary,
} from './phrasing.ts';
export type { PreviousTurn, Matcher, Classification } from './classification.ts';
export { typedText, unwrapMarkup } from './slack-markup.ts';
export type { SourceWords } from './source-words.ts';
export { scheduleNotices, timingWarnings } from './timing.ts';
