// A new question still takes its place, its period and some conditions from the conversation.
import type { Report } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { hasHint, hasLoose, namesScopeField, type Draft } from '../draft/draft.ts';
import { showsSubject } from '../draft/evidence.ts';
import type { Evidence } from '../words/terms.ts';
import { carriedConditions } from './carried.ts';
import { hasCondition } from './conditions.ts';
import { isFragment, onlyMovesLastQuestion } from './fragments.ts';
import { goesOnFrom, measuresListed } from './goes-on.ts';
import { leavesOutPlace, pointsAtZone } from './leaning.ts';
import { linkedConditions, pointsAtOneOfMany, zoneField } from './links.ts';
import { lacksPeriod, periodOf } from './period.ts';
import type { Earlier, Thread } from './thread.ts';

type Carried = Pick<Form, 'where' | 'show'>;

export function newForm(draft: Draft, thread: Thread, evidence: Evidence): Form | undefined {
  const { subject, parts, hints } = draft;
  const form: Form = { of: subject.name, ...parts };
  if (draft.isSpelledOut) return form;
  const earlier = thread.form && thread.subject && { form: thread.form, subject: thread.subject };
  const linked = linkedConditions(draft, thread);
  const isShown = showsSubject(draft, evidence) || (earlier && goesOnFrom(earlier, draft, evidence, linked));
  if (!isShown || (!linked && onlyMovesLastQuestion(draft, thread)) || lacksPeriod(draft, thread)) return undefined;
  // A message that names a zone is not about the zones that were listed.
  const hasTwoPlaces = parts.scope && linked?.some(({ field }) => field === zoneField(subject));
  if (linked ? hasTwoPlaces : pointsAtOneOfMany(draft, thread)) return undefined;

  const carried: Carried | undefined = linked ? { where: linked } : partsFrom(thread, earlier, draft);
  if (!carried) return undefined;
  const kept = (carried.where ?? []).filter(({ field }) => !hasCondition(field, parts.where));
  if (kept.length > 0) form.where = [...kept, ...(parts.where ?? [])];
  if (carried.show) form.show ??= carried.show;
  if (earlier) keepArrangement(form, draft, earlier);
  if (subject.kind === 'dataset' && hasLoose(draft, 'chart') && !form.by) form.grain ??= 'auto';
  if (measuresListed(thread, draft) && subject.key && !form.grain) form.by ??= [subject.key];

  const { scope = thread.scope } = earlier?.form ?? {};
  const isOfThatZone = !parts.scope && pointsAtZone(draft) && hints.has('that');
  if (isOfThatZone && !Array.isArray(scope) && (earlier ?? thread.isOpaque)) return undefined;
  if ((leavesOutPlace(draft) || isOfThatZone) && subject.scope && scope && !spansZones(draft)) form.scope = scope;
  if (linked) withLinkedZones(form, draft);
  const areSeveral = linked?.some(({ field, values }) => field === subject.key && values.length > 1);
  if (areSeveral && subject.kind === 'dataset' && subject.key && !draft.hints.has('sum')) form.by ??= [subject.key];

  const window = periodOf(draft, thread, linked !== undefined);
  return window === undefined ? form : { ...form, window };
}

/** After the top networks, "only the blocked ones" are still networks, though another subject counts them. */
function keepArrangement(form: Form, draft: Draft, { form: { by, grain, top }, subject: other }: Earlier): void {
  const { subject, parts } = draft;
  const areEvents = subject.kind === 'dataset' && other.kind === 'dataset' && subject !== other;
  const hasOwn = (parts.by ?? parts.grain ?? parts.share ?? parts.scope) !== undefined || hasLoose(draft, 'count');
  if (!areEvents || hasOwn || !hasHint(draft, 'only', 'also')) return;
  if (grain) form.grain = grain;
  if (draft.hints.has('only') && by?.every((name) => name in subject.fields))
    Object.assign(form, { by }, top && !parts.top && { top });
}

/** The zones that were listed are where to look, and each gets its figure. */
function withLinkedZones(form: Form, { subject, parts }: Draft): void {
  const zones = form.where?.find(({ field }) => field === zoneField(subject));
  // A condition on the zones themselves picks among them.
  if (!zones || (subject.scope === 'self' && parts.where)) return;
  form.scope = zones.values.map(String);
  form.where = form.where?.filter((condition) => condition !== zones);
  if (form.where?.length === 0) delete form.where;
  if (zones.values.length > 1 && subject.kind === 'dataset') form.by ??= [zones.field];
}

function partsFrom(thread: Thread, earlier: Earlier | undefined, draft: Draft): Carried | undefined {
  const { subject } = draft;
  if (!leavesOutPlace(draft) || measuresListed(thread, draft)) return {};
  if (subject.kind === 'report') return reportParts(thread, { ...draft, subject });
  const where: Condition[] | undefined = earlier
    ? carriedConditions(draft, earlier)
    : isFragment(draft, thread)
      ? undefined
      : [];
  return where && { where };
}

/** A bare "why?" is about the last answer, so the report has to cover what that showed. */
function reportParts({ form, isOpaque }: Thread, draft: Draft<Report>): Pick<Form, 'show'> | undefined {
  const { subject, parts } = draft;
  const covered = form && subject.partsFor?.(form);
  if (covered) return { show: covered };
  // After an unread question, "is the lag fine now?" is about whatever that was.
  if (isOpaque && subject.partsFor) return undefined;
  const standsAlone = !subject.partsFor || (parts.show !== undefined && !hasHint(draft, 'pronoun')) || !form;
  return standsAlone ? {} : undefined;
}

/** "Which zones…" looks beyond the zone under discussion. */
function spansZones(draft: Draft): boolean {
  const { subject, parts, isNamed } = draft;
  if (pointsAtZone(draft)) return false;
  const listsZones = subject.scope === 'self' && isNamed;
  return listsZones || parts.by?.includes(subject.scope ?? '') === true || namesScopeField(draft);
}
