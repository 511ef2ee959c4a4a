// A form reads one subject, so it cannot pick its zones by what they are: "paid zones with no WAF rule".
import type { Form } from '#libs/messages';
import type { Words } from '../../forms/words/look-up.ts';
import { findMentions, is, type Said } from '../message/mentions.ts';
import type { Question } from '../message/question.ts';
import { filtersOf } from './uses.ts';

/** Returns a word that describes the members of the scope, and that the form's subject does not know. */
export function findJoin(
  form: Form,
  words: Words,
  { subject, unknown }: Said,
  { subjects }: Question,
): string | undefined {
  const members = subjects.find(({ scope }) => scope === 'self');
  // In a log, such a word may say what an entry is about: "who turned HSTS off?".
  const isLog = subject.kind === 'resource' && subject.time !== undefined;
  if (!members || !subject.scope || isLog) return undefined;
  const isUnknown = (typed: string): boolean =>
    /^\w/.test(typed) ? unknown.includes(typed) : typed.length > 1 && unknown.join('').includes(typed);
  // The form may hold such a word as text, as `_dmarc.example.com` holds DMARC.
  const held = filtersOf(form).flatMap(({ values }) =>
    values.flatMap((value) => String(value).toLowerCase().split(/[\W_]/)),
  );
  return findMentions(words, members).mentions.find(
    (mention) =>
      is(mention, 'phrase', 'value', 'field') &&
      isUnknown(mention.typed) &&
      !held.includes(mention.typed.toLowerCase()),
  )?.typed;
}
