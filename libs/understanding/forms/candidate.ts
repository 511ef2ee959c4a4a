// Makes a form of a message's terms, on the supposition that the message is about one subject.
import { findFault, type Subject } from '#libs/forms';
import { Form } from '#libs/messages';
import { arrange } from './arrange.ts';
import { sharesKind } from './carried.ts';
import { complete } from './complete.ts';
import { meansSomethingElse } from './doubts.ts';
import { gather, hasLoose, isSame } from './draft.ts';
import { editForm, startsAfresh } from './follow-up.ts';
import { senseOf } from './grammar/sense.ts';
import { newForm, type Thread } from './new-form.ts';
import { findNonsense } from './nonsense.ts';
import { applyRules } from './rules/index.ts';
import type { Split } from './words/terms.ts';

export const WEAKEST_RANK = 3;

export interface Candidate {
  subject: Subject;
  form: Form;
  isEdit: boolean;
  asksForList: boolean;
  /** How the message shows its subject. An edit comes first, then a subject that is named, then one that is implied. */
  rank: number;
  /** Within a rank, the subject that needs fewer terms fits better. */
  cost: number;
}

export function candidateOf(split: Split, text: string, thread: Thread): Candidate | undefined {
  const { subject, terms, hints, cost } = split;
  const earlier = hints.has('anew') ? undefined : thread.form;
  const previous = earlier?.of === subject.name ? earlier : undefined;
  const nearby: Form = previous ?? { of: subject.name, scope: earlier?.scope ?? thread.scope };
  const draft = gather(
    applyRules({
      subject,
      previous: nearby,
      isFollowUp: previous !== undefined || (earlier !== undefined && sharesKind(subject, thread.subject)),
      hints,
      terms,
    }),
    subject,
    hints,
    text,
  );
  const parts = draft && arrange(draft, previous);
  if (!draft || !parts) return undefined;
  // "Make it strict" is an order about the zone under discussion.
  const isFragment = previous !== undefined && !parts.scope;
  const placed =
    isFragment && subject.scope === 'self' && previous.scope !== 'all' ? { ...parts, scope: previous.scope } : parts;
  if (meansSomethingElse({ ...draft, parts: placed }, thread.isDoubtful === true && !isFragment)) return undefined;
  const { isSpelledOut } = draft;
  if (isSpelledOut && !senseOf(draft.loose[0], 'subject')) return undefined;

  const isEdit = previous !== undefined && !startsAfresh(draft, parts);
  const built = isEdit ? editForm(previous, parts, draft) : newForm(draft, { ...thread, form: earlier }, split);
  const form = built && complete(built, draft);
  if (!form || !Form.safeParse(form).success || findFault(form, subject)) return undefined;
  // A table of groups has their shares already, so "as percentages" asks for it again.
  const repeats = isEdit && isSame(form, previous) && !(form.by && hasLoose(draft, 'share'));
  if (repeats || (!isSpelledOut && findNonsense(form, subject))) return undefined;
  return {
    subject,
    form,
    isEdit,
    asksForList: hasLoose(draft, 'list'),
    rank: isEdit ? 0 : draft.isNamed ? 1 : subject.implied ? 2 : WEAKEST_RANK,
    cost,
  };
}
