// A statement before a question often holds the question's period or its literals: "we shipped at 16:10, any 500s since
// then?". These move them into the question, so that the statement can be passed over.
import { findTimePhrases } from '#libs/forms';
import type { Shape } from '../grammar/sense.ts';
import type { Literal } from './literals.ts';
import { PLACEHOLDER, shapesIn } from './tidy.ts';

const SINCE_THEN = /\b(?:since (?:then|that)|after that|since(?= ?[?.]*$))|그 ?(?:뒤|이후|후|때부터)(?:로|에|부터)?/i;
/** A literal or a URL, with the "ray id" or the like that says what it is. */
const LABELLED_LITERAL = new RegExp(`(?:\\b(?:[a-z]+ ?id|ray|origin|backend):? )?${PLACEHOLDER.source}+`, 'gi');
/** The words that a literal from a statement can take the place of. */
const STAND_IN = /\b(?:it(?! up| here)|them|(?:that|this|the same) (?:address|ip|host|domain|zone|site|url|one))\b/gi;
/** What the asker did is a reason to look around: "we blocked 192.0.2.1, any errors?" is not about that address. */
const OWN_DEED = /^\W*(?:i|we|just)\b|바꿨|고쳤|막았|차단했|옮겼|지웠/i;
const ASKS_IF_ANY = /\b(?:any|anything|how many)\b(?! (?:other|else))|\bper\b/i;

/** Whether a text names a thing by an ID, which its pronouns can then only stand for. */
export function hasLabelledLiteral(text: string): boolean {
  return (text.match(LABELLED_LITERAL) ?? []).some(isLabelled);
}

const isLabelled = (literal: string): boolean => /id|ray/i.test(literal);

/** Words that give a period both its ends. After "it broke yesterday", the question may be about any time since. */
const BOUNDED = /^(?:since|over|during|from|between)\b|\d ?(?:[-~]|to) ?\d|부터/i;

const ASKS_OF_NOW = /\b(?:still|yet|again)\b|아직|여전히|이제/i;

export function borrowPeriod([opening = '', ...rest]: string[], isAside: (clause: string) => boolean): string[] {
  const [moment, ...others] = findTimePhrases(opening);
  // A bare "at 9" is no time phrase, but "since 9" is.
  const when =
    moment?.kind === 'period' && others.length === 0
      ? opening.slice(moment.start, moment.end)
      : /\bat \d{1,2}(?=[,.] *$)/.exec(opening)?.[0];
  if (when === undefined) return [opening, ...rest];
  if (!rest.some((clause) => SINCE_THEN.test(clause))) {
    // "The load test ran 05:00-05:30, peak RPS?".
    const bare = opening.replace(when, '');
    const isLent =
      BOUNDED.test(when) && !ASKS_OF_NOW.test(rest.join('')) && findTimePhrases(rest.join('')).length === 0;
    return isLent && isAside(bare.replace(LABELLED_LITERAL, 'it')) ? [bare, ...rest, ` ${when}`] : [opening, ...rest];
  }
  const since = /[가-힣]/.test(when)
    ? `${when.replace(/부터$/, '')}부터`
    : `since ${when.replace(/^(?:at|on|around) /i, '')}`;
  return [opening.replace(when, ''), ...rest.map((clause) => clause.replace(SINCE_THEN, since))];
}

/**
 * "We are retiring 192.0.2.15, what still points at it?". A statement gives its literal to the question in place of a
 * pronoun. Korean leaves the pronoun out, and so may English where the literal can only be meant for the question.
 */
export function borrowLiterals(clauses: string[], all: Literal[], isAside: (clause: string) => boolean): string[] {
  const [opening = '', ...rest] = clauses;
  const [first, ...others] = opening.match(LABELLED_LITERAL) ?? [];
  const bare = opening.replace(LABELLED_LITERAL, 'it');
  if (first === undefined || !isAside(bare)) return clauses;
  const question = rest.join('');
  if (!isLabelled(first) && !/[a-z가-힣]/i.test(question.replace(STAND_IN, ''))) return clauses;
  const pronouns = question.match(STAND_IN) ?? [];
  if (pronouns.length === 1 && others.length === 0)
    return [bare, ...rest.map((clause) => clause.replace(STAND_IN, first))];

  const [offered, own] = [shapesIn(opening, all), shapesIn(question, all)];
  const isMeant = (shape: Shape): boolean => {
    if (own.includes(shape)) return false;
    // A host says where to look, and a campaign's tag or an ID is mentioned only to be looked for.
    if (['host', 'pair', 'id', 'ray'].includes(shape)) return true;
    const isWanted = own.every((other) => other === 'host' && shape === 'ip');
    return isWanted && !OWN_DEED.test(opening) && (/[가-힣]/.test(question) || ASKS_IF_ANY.test(question));
  };
  const isImplied = pronouns.length === 0 && offered.every(isMeant);
  return isImplied ? [bare, `${[first, ...others].join(' ')} `, ...rest] : clauses;
}
