// A model's form is believed only as far as the message bears it out.
import { findFault, type Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import { findNonsense } from '../../forms/nonsense.ts';
import type { Words } from '../../forms/words/look-up.ts';
import { findMentions, type Said } from '../message/mentions.ts';
import type { Question } from '../message/question.ts';
import { findForgotten } from './follow-ups.ts';
import { findInvented } from './invented.ts';
import { findJoin } from './joins.ts';
import { findLeftOut } from './left-out/index.ts';
import { factsOf } from './reasons.ts';

/** Why a form is not run. The detail may quote the message. */
export interface Rejection {
  reason: 'invalid' | 'unplaced' | 'invented' | 'left_out' | 'forgotten';
  detail: string;
}

/** `words` are those of the question itself, and `reasons` are the clauses that were taken out of it. */
export function findRejection(
  form: Form,
  subject: Subject,
  words: Words,
  question: Question,
  reasons: Said[] = [],
): Rejection | undefined {
  const fault = findFault(form, subject) ?? findNonsense(form, subject);
  if (fault !== undefined) return { reason: 'invalid', detail: fault };

  const asked = findMentions(words, subject);
  const facts = reasons.flatMap((reason) => factsOf(reason, asked));
  const said = { ...asked, mentions: [...asked.mentions, ...facts] };
  const checks = [
    ['invented', findInvented],
    ['left_out', findLeftOut],
    ['left_out', () => findJoin(form, words, asked, question)],
    ['forgotten', findForgotten],
  ] as const;
  for (const [reason, find] of checks) {
    const detail = find(form, said, question);
    if (detail !== undefined) return { reason, detail };
  }
  return undefined;
}
