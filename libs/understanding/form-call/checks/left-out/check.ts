// What is known while one term of a message is looked for in a form.
import type { Form, Operator } from '#libs/messages';
import type { Polarity, Said } from '../../message/mentions.ts';
import type { Question } from '../../message/question.ts';
import { asksForNone } from '../uses.ts';

export interface Check {
  form: Form;
  said: Said;
  question: Question;
  polarity: Polarity;
  bound?: Operator;
}

export function measuresOf({ form: { show = [] }, said: { subject } }: Check): { unit: string; splits?: string }[] {
  return subject.kind === 'dataset' ? show.flatMap((name) => subject.measures[name] ?? []) : [];
}

/** Whether the conditions that hold a term point the way that the message does. */
export function agrees(isExcluded: boolean[], { form, polarity }: Check): boolean {
  if (polarity === 'either' || (polarity === 'negated' && asksForNone(form))) return isExcluded.length > 0;
  return isExcluded.includes(polarity === 'negated');
}
