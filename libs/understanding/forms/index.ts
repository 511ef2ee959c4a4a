// Reads a message as a form, by rules alone. It gives a form only if one subject explains every word.
//
// parser.ts runs the steps. Take "top 5 paths with 404s on example.com yesterday, except bots":
//
// 1. words/ lifts the literals out (example.com), tidies the rest and looks it up among the words of grammar/ and of
//    every subject. For each subject that might be meant, it splits the message into terms. A term has every sense
//    that its words can have: [top] [5] [paths] [with] [404s] [on] [example.com] [yesterday] [,] [except] [bots].
// 2. rules/ joins neighbouring terms. [top] [5] becomes a limit, [404s] a condition, [example.com] the scope,
//    [yesterday] the window, and [except] [bots] a condition that is turned round.
// 3. draft/ gathers those parts, and places the terms that are left: in a question about events, [paths] is what to
//    group by. It gives up if a term has no use, or if the message may be an order.
// 4. thread/ edits the last form if the message is a follow-up. A new question takes from the conversation only what
//    it leaves out, such as the zone.
// 5. choice.ts compares the forms that the subjects made. Here only traffic made one:
//    {of: 'traffic', top: 5, by: ['path'], scope: ['example.com'], window: 'yesterday', where: [404, not a bot]}.
//
// candidate.ts runs steps 2 to 4 for one subject, and nonsense.ts turns down a form that nobody would ask. If no
// subject makes a form, the parser tries again without asides such as "it is for a report", once aside-check.ts has
// found them safe to drop. Failing that, nearest.ts finds readings to offer. subjects/ has the facts about a subject
// that every step needs.
export { createFormParser, type FormParser, type Reading } from './parser.ts';
export type { Thread } from './thread/thread.ts';
export { isZoneName } from './subjects/hosts.ts';
export { findLiterals } from './words/literals.ts';
