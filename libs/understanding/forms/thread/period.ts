// Decides the period of a new question in a conversation.
import { refinePeriod, takesWindow, USUAL_WINDOW } from '#libs/forms';
import { hasHint, type Draft } from '../draft/draft.ts';
import { isInventory, isLog, listsEvents } from '../subjects/traits.ts';
import { PLACEHOLDER } from '../words/tidy.ts';
import { leavesOutPlace, picksMoment } from './leaning.ts';
import type { Thread } from './thread.ts';

/** "The hour before" and "그 전날" (the day before that) count from some time that was said earlier. */
const STEP_BACK =
  /\b(?:hour|day|week|month|minutes|hours) (?:before|after)(?: that| it|\W*$)|그 ?(?:전|다음) ?[날주달]/i;

/** Whether the message takes a period for granted that no form holds. */
export function lacksPeriod(draft: Draft, { form, isOpaque, hasHiddenLimits = false }: Thread): boolean {
  if (isOpaque && STEP_BACK.test(draft.text)) return true;
  if (draft.parts.window) return false;
  if (draft.hints.has('then')) return !form?.window || picksMoment(form);
  return hasHiddenLimits && namesShortHost(draft) && !isInventory(draft.subject);
}

export function periodOf(draft: Draft, { form, subject: other }: Thread, isLinked: boolean): string | undefined {
  const own = draft.parts.window;
  if (form?.window && keepsWindow(draft, form.window)) return own ? refinePeriod(form.window, own) : form.window;
  if (own || !isLinked || !isLog(draft.subject)) return own;
  // The events behind a count are of its period. So is "who added them?", after the zones added this quarter.
  if (other?.kind === 'dataset') return listsEvents(draft.subject) ? form?.window : undefined;
  return form?.where?.find(({ op }) => op === 'within')?.values[0]?.toString();
}

function keepsWindow(draft: Draft, window: string): boolean {
  const { subject, hints } = draft;
  if (hints.has('then')) return takesWindow(subject);
  // A change or a deployment is often older than the events that it explains, so a list keeps its own period.
  if (!takesWindow(subject) || isLog(subject)) return false;
  // An answer's form holds the usual window even if nobody asked for it, and each subject has its own.
  return window !== USUAL_WINDOW && (leavesOutPlace(draft) || namesShortHost(draft) || hasHint(draft, 'back', 'also'));
}

/** A short name, such as "www", is completed from the conversation, and so is the period. */
function namesShortHost({ parts, text }: Draft): boolean {
  return Array.isArray(parts.scope) && !PLACEHOLDER.test(text);
}
