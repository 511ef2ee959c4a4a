// One small call to a model, for a message that the rules could not read. The model gives the intent, the topics and
// perhaps a form. This folder writes the prompt and judges the reply, and calls nothing itself.
//
// message/ finds what the message says about each subject. relevance.ts chooses among the subjects, and prompt.ts
// describes as many as fit. checks/ holds the form of the reply against the message.
import { z } from 'zod';
import type { Subject } from '#libs/forms';
import type { Form, Intent } from '#libs/messages';
import { narrows } from '../forms/aside-check.ts';
import { MAX_QUESTION_CHARS } from '../forms/parser.ts';
import { splitAsides } from '../forms/words/asides.ts';
import { withoutOpening } from '../forms/words/opening.ts';
import { lexiconOf } from '../forms/words/lexicon.ts';
import { lookUp, type Words } from '../forms/words/look-up.ts';
import { liftLiterals } from '../forms/words/tidy.ts';
import { findRejection, type Rejection } from './checks/index.ts';
import { withoutReasons } from './checks/reasons.ts';
import { findMentions, type Said } from './message/mentions.ts';
import { sinceItsMoment } from './message/moments.ts';
import { writePrompt, type Abilities, type Prompt, type Tokenize } from './prompt.ts';
import type { Question } from './message/question.ts';
import { relevantSubjects } from './relevance.ts';
import { inStandardSpelling, Reply, withoutEmptyGroups, WrittenForm } from './reply.ts';

export interface Verdict {
  intent: Intent;
  topics: string[];
  /** Set only for a read, and only if the form passed every check. */
  form?: Form;
  rejection?: Rejection;
}

export interface FormCall {
  /** Whether a form might express the message, if it is a read. */
  mayFit(question: Question): boolean;
  prompt(question: Question, abilities: Abilities, tokenize: Tokenize): Prompt;
  /** Takes the reply as JSON, with its tokens restored. Returns undefined if it does not even give an intent. */
  judge(reply: unknown, question: Question): Verdict | undefined;
}

export function createFormCall(subjects: Subject[]): FormCall {
  const liftedText = (text: string): string => withoutOpening(liftLiterals(text).text);

  /** `text` may be a part of the lifted message. */
  function wordsOf(message: string, text = liftedText(message)): Words {
    return lookUp({ text, literals: liftLiterals(message).literals }, lexiconOf(subjects));
  }

  /** A form passes if it fits the whole message, or the message without its reasons, as the model or the rules see them. */
  function check(form: Form, reasons: string[], question: Question): Rejection | undefined {
    const subject = question.subjects.find(({ name }) => name === form.of);
    if (!subject) return { reason: 'invalid', detail: `"${form.of}" is no subject that the asker may read.` };

    const fits = (text: string, quotes: string[]): boolean => {
      const { asked, passed } = withoutReasons(text, quotes, (quote) => findMentions(wordsOf(quote), subject));
      return !findRejection(form, subject, wordsOf(asked), question, passed);
    };
    const fitsWithoutAsides = (): boolean => {
      const clauses = splitAsides({ ...liftLiterals(question.text), text: liftedText(question.text) });
      if (!clauses) return false;
      const [asked, asides] = [wordsOf(question.text, clauses.question), wordsOf(question.text, clauses.asides)];
      return !narrows(asides, asked, { subject, form }) && !findRejection(form, subject, asked, question);
    };

    const rejection = findRejection(form, subject, wordsOf(question.text), question);
    if (!rejection || fits(question.text, reasons) || fitsWithoutAsides()) return undefined;
    const since = sinceItsMoment(question.text);
    return since && fits(since(question.text), reasons.map(since)) ? undefined : rejection;
  }

  const relevant = (question: Question): Said[] =>
    question.text.length > MAX_QUESTION_CHARS ? [] : relevantSubjects(wordsOf(question.text), question);

  function judgeForm(
    { form: written, reasons, unplaced }: z.infer<typeof Reply>,
    question: Question,
  ): Pick<Verdict, 'form' | 'rejection'> {
    const parsed = WrittenForm.safeParse(written);
    if (!parsed.success) return { rejection: { reason: 'invalid', detail: z.prettifyError(parsed.error) } };
    if (unplaced?.length !== 0)
      return { rejection: { reason: 'unplaced', detail: unplaced?.join(', ') ?? 'The reply has no list of them.' } };
    const form = inStandardSpelling(parsed.data, question.subjects);
    const rejection = check(form, reasons, question);
    return rejection ? { rejection } : { form: withoutEmptyGroups(form, question.subjects) };
  }

  return {
    mayFit: (question) => relevant(question).length > 0,
    prompt: (question, abilities, tokenize) => writePrompt(question, relevant(question), abilities, tokenize),
    judge(json, question) {
      const { data: reply } = Reply.safeParse(json);
      if (!reply) return undefined;
      const { intent, topics, form } = reply;
      const hasForm = intent === 'read' && form !== null && form !== undefined && relevant(question).length > 0;
      return { intent, topics, ...(hasForm && judgeForm(reply, question)) };
    },
  };
}
