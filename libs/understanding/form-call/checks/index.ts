// A model's form is believed only as far as the message bears it out.
import { findFault, type Subject } from '#libs/forms';
import type { Form } from '#libs/messages';
import type { Words } from '../../forms/words/look-up.ts';
import type { Question } from '../message/question.ts';
import { findForgotten } from './follow-ups.ts';
import { findInvented } from './invented.ts';
import { findJoin } from './joins.ts';
import { findLeftOut } from './left-out.ts';
import { findMentions } from '../message/mentions.ts';

/** Why a form is not run. The detail may quote the message. */
export interface Rejection {
  reason: 'invalid' | 'unplaced' | 'invented' | 'left_out' | 'forgotten';
  detail: string;
}

export function findRejection(form: Form, subject: Subject, words: Words, question: Question): Rejection | undefined {
  const fault = findFault(form, subject);
  if (fault !== undefined) return { reason: 'invalid', detail: fault };

  const said = findMentions(words, subject);
  const checks = [
    ['invented', findInvented],
    ['left_out', findLeftOut],
    ['left_out', () => findJoin(words, said, question)],
    ['forgotten', findForgotten],
  ] as const;
  for (const [reason, find] of checks) {
    const detail = find(form, said, question);
    if (detail !== undefined) return { reason, detail };
  }
  return undefined;
}
