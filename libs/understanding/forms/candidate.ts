// Makes a form of a message's terms, on the supposition that the message is about one subject.
import { findFault, type Subject } from '#libs/forms';
import { Form } from '#libs/messages';
import { arrange } from './draft/arrange.ts';
import { complete } from './draft/complete.ts';
import { meansSomethingElse } from './draft/doubts.ts';
import { hasHint, hasLoose, isSame, type Draft } from './draft/draft.ts';
import { gather } from './draft/gather.ts';
import { canBe } from './grammar/sense.ts';
import { findNonsense } from './nonsense.ts';
import { applyRules } from './rules/index.ts';
import { isZoneName } from './subjects/hosts.ts';
import { isInventory, sharesKind, usualFigure } from './subjects/traits.ts';
import { linkedConditions } from './thread/links.ts';
import { editForm } from './thread/edit/index.ts';
import { isWhole, startsAfresh, withZoneMeant } from './thread/leaning.ts';
import { measuresListed } from './thread/goes-on.ts';
import { newForm } from './thread/new-form.ts';
import { withRowPicked } from './thread/rows.ts';
import { answered, partsThatDiffer, threadsMeant, type Thread } from './thread/thread.ts';
import type { Split } from './words/terms.ts';

/** How a message shows its subject, the strongest way first. */
export const RANKS = { edit: 0, named: 1, implied: 2, byItsWords: 3 };

export interface Candidate {
  subject: Subject;
  form: Form;
  isEdit: boolean;
  /** Set when the message follows a form and needs nothing from it. */
  isWhole: boolean;
  /** Set when a new question has taken conditions from the last one. */
  carries: boolean;
  asksForList: boolean;
  /** Set by a report that shares its words with another subject. */
  winsTie: boolean | undefined;
  /** One of `RANKS`. */
  rank: number;
  /** Within a rank, the subject that needs fewer terms fits better. */
  cost: number;
}

/** Of several questions that a message may go back to, it means the one that it changes least. */
export function candidateOf(said: Split, text: string, before: Thread): Candidate | undefined {
  const [split, given] = withRowPicked(said, before);
  const found = threadsMeant(split, given).flatMap((thread) => {
    const candidate = candidateIn(thread, split, text);
    return candidate
      ? { candidate, changes: thread.form ? partsThatDiffer(candidate.form, thread.form).length : 0 }
      : [];
  });
  return found.toSorted((a, b) => a.changes - b.changes)[0]?.candidate;
}

function candidateIn(thread: Thread, split: Split, text: string): Candidate | undefined {
  const { subject, cost } = split;
  const previous = thread.form?.of === subject.name ? thread.form : undefined;
  const draft = draftOf(split, text, thread, previous);
  if (!draft || !arrange(draft, previous) || isNoQuestion(draft, thread, previous)) return undefined;

  const isEdit = previous !== undefined && !startsAfresh(draft, previous, split);
  const built = isEdit ? editForm(previous, draft) : newForm(draft, thread, split);
  const form = built && complete(withZoneMeant(built, draft), draft);
  if (!form || !isSound(form, draft) || (isEdit && repeats(form, previous, draft))) return undefined;
  return {
    subject,
    form,
    isEdit,
    isWhole: thread.form !== undefined && isWhole(draft, thread.form, split),
    carries: !isEdit && (built?.where?.length ?? 0) > (draft.parts.where?.length ?? 0),
    asksForList: hasLoose(draft, 'list'),
    winsTie: subject.kind === 'report' ? subject.winsTie?.(draft.parts.window) : undefined,
    rank: isEdit ? RANKS.edit : rankOf(draft, thread, split),
    cost,
  };
}

function draftOf({ subject, terms, hints }: Split, text: string, thread: Thread, previous?: Form): Draft | undefined {
  const rewritten = applyRules({
    subject,
    terms,
    hints,
    previous: previous ?? { of: subject.name, scope: thread.form?.scope ?? thread.scope },
    isFollowUp: previous !== undefined || (thread.form !== undefined && sharesKind(subject, thread.subject)),
    answered: answered(thread, subject),
  });
  const draft = gather(rewritten, subject, hints, text);
  // A form that is spelled out begins with its subject.
  return draft?.isSpelledOut && !canBe(draft.loose[0], 'subject') ? undefined : draft;
}

function isNoQuestion(draft: Draft, { isDoubtful = false }: Thread, previous?: Form): boolean {
  const { subject, parts } = draft;
  if (!previous || parts.scope) return meansSomethingElse(draft, isDoubtful);
  // "Make it strict" is an order about the zone under discussion.
  const isOfLastZone = subject.scope === 'self' && previous.scope !== 'all';
  // So is a bare "TTL 300" about one host's record.
  const isOfLastHost = isInventory(subject) && Array.isArray(previous.scope) && !previous.scope.some(isZoneName);
  const givesValue = parts.where?.some(({ field, op }) => op === 'is' && subject.fields[field]?.type === 'number');
  return meansSomethingElse(
    isOfLastZone || (isOfLastHost && givesValue) ? { ...draft, parts: { ...parts, scope: previous.scope } } : draft,
  );
}

function isSound(form: Form, { subject, isSpelledOut }: Draft): boolean {
  return Form.safeParse(form).success && !findFault(form, subject) && (isSpelledOut || !findNonsense(form, subject));
}

/** An edit that changes nothing was misread, unless it asks again, or for what groups have already. */
function repeats(form: Form, previous: Form, draft: Draft): boolean {
  const isWanted =
    hasHint(draft, 'return', 'both') ||
    (draft.hints.has('again') && !/\b(?:all|everything)\b|전체|전부/i.test(draft.text)) ||
    // "5xx only" after the 5xx rate, and "is it active?" after a status, make sure of what was shown.
    (draft.parts.where !== undefined && previous.show !== undefined && !isSame(draft.parts.where, previous.where)) ||
    (hasLoose(draft, 'list') && !/\b(?:on|in) (?:any|an?|the) list/i.test(draft.text)) ||
    ((form.by ?? form.grain) !== undefined && (hasLoose(draft, 'share', 'chart') || draft.parts.by !== undefined));
  const { subject } = draft;
  // Naming the figure that was shown anyway changes nothing either.
  const shown = (each: Form): Form =>
    subject.kind === 'dataset' ? { ...each, show: each.show ?? subject.usual ?? [usualFigure(subject)] } : each;
  return isSame(shown(form), shown(previous)) && !isWanted;
}

function rankOf(draft: Draft, thread: Thread, { terms }: Split): number {
  const { subject, isNamed } = draft;
  // "What happened?" has only words that an edit could pass over, and is still a question of its own.
  if (isNamed) return subject.kind === 'report' && thread.form ? RANKS.edit : RANKS.named;
  // So is "걸린 적 있어?" (did they ever fire?), after a list of rules.
  if (terms.some((term) => canBe(term, 'followUp')) && linkedConditions(draft, thread)) return RANKS.edit;
  if (subject.implied) return RANKS.implied;
  return linkedConditions(draft, thread) || measuresListed(thread, draft) ? RANKS.named : RANKS.byItsWords;
}
