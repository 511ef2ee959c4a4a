// Turns a message in Korean or English into an intent and, when every word is explained, a recipe or a form. It calls
// no model. The grammar is here, and each source supplies its own words. The classifier service is the main user.
//
// matcher.ts runs the steps. Take the message "show top 5 paths on example.com, last 24h":
//
// 1. terms/ tidies the text, cuts it into tokens and looks them up in the vocabularies. That gives a list of terms,
//    each a concept with perhaps a value: show, top, limit=5, zone=example.com, recent, hours=24 and so on. A word
//    that no vocabulary has becomes the concept `unknown`.
//    orders/ then tries to read the message as a change, with words of its own. Its map is in orders/index.ts.
// 2. intent/ cuts the terms into clauses, and tells a question from an order, which is a request for a change. Its
//    rules are the tables in moods.ts and doubts.ts. Nothing here gives an order, so the message may be a read.
// 3. recipes/ looks for the one recipe whose pattern accounts for every term, and fills in its parameters:
//    traffic.top_paths with {zone: 'example.com', top: 5, hours: 24}. If any term is left over, no recipe matches.
// 4. forms/ then tries to read the message as a form, which combines measures, conditions and groupings freely. It has
//    its own words and its own map, in forms/index.ts. After a form it goes before the recipes, because a follow-up is
//    an edit of that form. form-reading.ts joins it to the matcher.
// 5. A message that is neither is left to a model. form-call/ writes the prompt that asks for a form, and checks the
//    reply against the message's own words. topics.ts names the knowledge sheets that a program would need.
//
// phrasing/ has the types in which a source writes its words and patterns, vocabulary/ has the words that belong to no
// source, and rulebook.ts gathers them all. previous-turn.ts works out what a message in a conversation can build on.
//
// Three parts are not steps. commands/ reads messages with fixed wording, and watches/ those about watches. Ingest
// handles both before the classifier. schedule-warnings.ts notices a request for a schedule that made no watch.
export type { CommandWords, Slot, SlotValues } from './commands/declaration.ts';
export {
  createDescriptionReader,
  saysAll,
  saysNothing,
  wordPattern,
  type Described,
  type Description,
  type Mention,
} from './commands/description.ts';
export { createCommandMatcher, type CommandMatcher } from './commands/matcher.ts';
export { slots, type Amount } from './commands/slots.ts';
export { createFormCall, type Verdict } from './form-call/index.ts';
export type { Prompt } from './form-call/prompt.ts';
export type { Question } from './form-call/message/question.ts';
export { findLiterals, type Literal } from './forms/words/literals.ts';
export { createMatcher, type Classification, type Matcher } from './matcher.ts';
export type { Impossible, Order, OrderVocabulary, OrderWords, Pointed, Said, Word } from './phrasing/order-words.ts';
export type { Slot as OrderSlot } from './phrasing/order-words.ts';
export { fixed, lifetime, list, one, takeList, takeOne } from './orders/slots.ts';
export { zoneOf } from './terms/tokens.ts';
export type { Pattern, Phrasing, SourceWords, Vocabulary } from './phrasing/phrasing.ts';
export type { Concept, ConceptIn } from './phrasing/concepts.ts';
export { conceptChecks, type ChangeRule } from './phrasing/term.ts';
export { previousTurn, scopeInParams } from './previous-turn.ts';
export type { PreviousTurn } from './recipes/follow-ups.ts';
export { scheduleNotices, timingWarnings } from './schedule-warnings.ts';
export { typedText, unwrapMarkup } from './terms/slack-markup.ts';
export * from './watches/index.ts';
