import type { Phrase } from '#libs/base';
import type { Intent } from '#libs/messages';
import type { Clause } from './clauses.ts';
import { BREAKS, SILENT, VERBS } from '../vocabulary/index.ts';
import { declared, hasAll, hasAny, isAny, type ChangeRule, type Term } from '../phrasing/term.ts';

export type Courtesy = 'help' | 'greeting' | 'thanks';

/** What a message wants done. */
export interface MessageIntent {
  /** `unsure` unless the words give positive evidence. */
  intent: Intent | 'unsure';
  /** The action that the message asks for. The classifier refuses it if the policy has it off. */
  action?: string;
  /** A change recipe that comes near an order which none reads. */
  suggests?: string;
  /** With the intent `forbidden`, this gives the reason and the nearest allowed alternative. */
  refusal?: Phrase;
}

const COURTESIES: Courtesy[] = ['help', 'thanks', 'greeting'];

/** Recognizes a message that holds only a greeting, thanks or a call for help. An empty message is a call for help. */
export function findCourtesy(terms: Term[]): Courtesy | undefined {
  if (!terms.every((term) => isAny(term, `${SILENT} help how that and article`))) return undefined;
  if (terms.every((term) => isAny(term, BREAKS))) return 'help';
  return COURTESIES.find((courtesy) => hasAny(terms, courtesy));
}

const YES =
  /^(?:(?:y|yes|yeah|yep|yup|sure|ok|okay|right|correct|exactly|that one|the first(?: one)?|go(?: ahead)?|do it|please|pls|thanks|네|넵|넹|예|응|어|ㅇ+|ㅇㅋ|ㄱ+|그래요?|맞아요?|맞습니다|좋아요?|그거요?|그걸로|첫 ?번째|해 ?(?:줘|주세요)|보여 ?(?:줘|주세요)|부탁(?:해요?|합니다|드려요))[\s,.!~]*){1,4}$/i;

/** Whether a message only agrees. It confirms a reading that was offered, and never approves a change. */
export function isYes(message: string): boolean {
  return YES.test(
    message
      .replace(/<@[^>]*>/g, '')
      .normalize('NFC')
      .trim(),
  );
}

/** Whether a message asks what a word means. "What are cache rules?" does, but "What are our cache rules?" does not. */
export function asksMeaning(terms: Term[]): boolean {
  const particular =
    'zone zones host name ip url the ours that account hours recent now top list count unknown symptom';
  return hasAny(terms, 'explain') || (hasAny(terms, 'what') && !hasAny(terms, particular));
}

/**
 * Whether a message only asks for a general definition, such as "What is a CNAME?". It holds nothing but jargon and a
 * question about its meaning, so it cannot be about the team's own systems.
 */
export function asksDefinition(terms: Term[], jargon: string): boolean {
  const asks = hasAny(terms, 'define') || hasAll(terms, 'contrast and');
  const isGeneral = terms.every(
    (term) => isAny(term, `${SILENT} explain define contrast article and`) || declared.isAny(term, jargon),
  );
  return asks && isGeneral && declared.hasAny(terms, jargon) && !hasAny(terms, 'the ours all');
}

/**
 * Returns the intent of a message that gives orders. If any order is forbidden, the intent is `forbidden`. Otherwise,
 * if any order fits no rule, the intent is `unsure`.
 */
export function classifyOrders(clauses: Clause[], rules: ChangeRule[]): MessageIntent {
  const orders = clauses.filter(({ mood }) => mood === 'order');
  const context = clauses.filter(({ mood }) => mood !== 'order' && mood !== 'doubt').flatMap(({ words }) => words);
  const subjects = [...new Set(context.map(({ concept }) => concept))].map((concept) => ({ concept }));
  // Next to a question, a bare "캐시 퍼지" ("cache purge") may report what was just done, and not order it.
  const asks = clauses.some(
    ({ mood, words }) => mood === 'question' || (mood === 'subject' && hasAny(words, 'measure list')),
  );
  if (asks && orders.some(({ words }) => words.some(({ korean }) => korean) && !hasAny(words, 'request')))
    return { intent: 'unsure' };
  const applicable = rules.filter(({ unlessBeside }) => !declared.hasAny(subjects, unlessBeside));
  const changes = orders.map(({ words: terms }) => {
    // "Make a table of the records" asks for an answer, not for a change.
    if (hasAny(terms, 'list report summary timeline')) return undefined;
    // An order such as "purge it" takes its object from the other clauses, unless an unknown word may be its object.
    const borrowed = hasAny(terms, 'unknown') ? [] : subjects.filter((term) => !isAny(term, VERBS));
    return ruleFor(terms, applicable) ?? ruleFor([...terms, ...borrowed], applicable);
  });
  const refusal = changes.find((change) => change?.refusal)?.refusal;
  if (refusal) return { intent: 'forbidden', refusal };
  const { action, suggests } = changes[0] ?? {};
  const unsure = changes.includes(undefined) || clauses.some(({ mood }) => mood === 'doubt');
  return unsure ? { intent: 'unsure' } : { intent: 'write', action, suggests };
}

function ruleFor(terms: Term[], rules: ChangeRule[]): ChangeRule | undefined {
  return rules.find(({ needs, unless }) => declared.hasAll(terms, needs) && !declared.hasAny(terms, unless));
}
