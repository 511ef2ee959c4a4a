// Fills in what people leave unsaid because it is obvious. A form that is spelled out part by part is left as it is.
import type { Dataset, Resource, Subject } from '#libs/forms';
import type { Condition, Form } from '#libs/messages';
import { hasLoose, isSame, type Draft } from './draft.ts';
import { senseOf } from './grammar/sense.ts';
import { usualFigure } from './subjects/traits.ts';
import { isFreeText } from './subjects/traits.ts';
import { hostField, isZoneName } from './subjects/hosts.ts';

const YES_OR_NO = /^(?:is|has|does|did) (?!there)|(?:[켜꺼]져 ?있|되고 있|됐|되)(?:나|어|니|죠|는지|는 ?거 맞)\S*\s*$/i;

export function complete(form: Form, draft: Draft): Form {
  const { subject } = draft;
  if (draft.isSpelledOut) return form;
  return subject.kind === 'dataset' ? completeMeasure(form, subject, draft) : completeList(form, subject, draft);
}

function completeMeasure(given: Form, subject: Dataset, draft: Draft): Form {
  const form = { ...given };
  // A filter that repeats the share, or excludes its opposite, would make it 100%.
  if (form.share && form.where)
    form.where = form.where.filter(
      (condition) =>
        !form.share?.some((other) => isSame(condition, other) || (condition.not && condition.field === other.field)),
    );
  if (form.where?.length === 0) delete form.where;
  const { scope, by, grain, compare = '', window } = form;
  const isRanked = hasLoose(draft, 'top') || form.order !== undefined || form.top !== undefined;
  const places = Array.isArray(scope) && scope.length > 1 ? (hostField(subject, scope) ?? 'host') : undefined;
  const [ranked = subject.key] = (form.where ?? []).flatMap(({ field, not }) =>
    not ? [] : (subject.fields[field]?.ranks ?? []),
  );
  if (!by && !grain && isRanked) form.by = [(scope === 'all' && !form.where ? subject.scope : ranked) ?? ''];
  else if (!by && !grain && form.having && scope === 'all') form.by = [subject.scope ?? ''];
  else if (!by && places !== undefined && !draft.hints.has('sum')) form.by = [places];
  // "What is 203.0.113.7 doing?" asks what it requests.
  const isOfClient = form.where?.some(
    ({ field }) => subject.fields[field]?.literals?.includes('ip') && field !== subject.key,
  );
  if (
    isOfClient &&
    !form.by &&
    !grain &&
    !draft.isNamed &&
    !hasLoose(draft, 'count') &&
    /\bwhat|뭐|뭘/i.test(draft.text) &&
    (form.show ?? []).every((name) => name === usualFigure(subject)) &&
    subject.key
  )
    form.by = [subject.key];
  // "Against last week" sets this week beside it.
  const running =
    compare === 'yesterday' ? 'today' : /^last (week|month|quarter|year)$/.exec(compare)?.[0].replace('last', 'this');
  if (!window && running !== undefined) form.window = running;
  // Every zone is a group, even one with no events, and such a zone is not one that "had" them.
  if (form.count && !form.having && form.by?.[0] === subject.scope)
    form.having = [{ field: form.show?.[0] ?? usualFigure(subject), op: 'over', values: [0] }];
  return form;
}

/** "Is DNSSEC on for example.com?" asks for a value. As a condition, it would answer "no zones" in place of "off". */
function completeList(form: Form, subject: Resource, { hints, loose, isNamed, text }: Draft): Form {
  const { where = [], show = [] } = form;
  // "Are all tunnels up?" is answered by those that are not, and "on or off?" by the value.
  const isOfAll =
    hints.has('all') &&
    (hints.has('question') || /^(?:is|are|do|does) /i.test(text)) &&
    !hints.has('which') &&
    !hints.has('look') &&
    isNamed;
  const predicate = isOfAll
    ? senseOf(
        loose.findLast(({ sense }) => sense.kind !== 'parts'),
        'condition',
      )
    : undefined;
  // "Is the certificate of example.com active?" is answered by its status, whatever that is.
  const isYesOrNo =
    Array.isArray(form.scope) && isNamed && !hints.has('which') && !hints.has('look') && YES_OR_NO.test(text);
  const isState = ({ field }: Condition): boolean => subject.fields[field]?.type === 'flag' || field === 'status';
  const isOpen = (condition: Condition): boolean =>
    (isYesOrNo && isState(condition)) ||
    (condition === predicate?.condition && !predicate.namesSubject) ||
    (subject.fields[condition.field]?.type === 'flag' && condition.values.length > 1);
  const asked =
    form.by || form.count
      ? []
      : where.filter((condition) => isOpen(condition) || isAboutOneThing(form, subject, condition));
  if (asked.length === 0) return form;
  const { where: _, ...rest } = form;
  const others = where.filter((condition) => !asked.includes(condition));
  return {
    ...rest,
    show: [...new Set([...show, ...asked.map(({ field }) => field)])],
    ...(others.length > 0 && { where: others }),
  };
}

export function isAboutOneThing({ scope, where = [] }: Form, subject: Subject, { field, values }: Condition): boolean {
  if (field === subject.key || (subject.kind === 'resource' && subject.time)) return false;
  if (subject.scope === 'self') return Array.isArray(scope);
  if (subject.scope) return Array.isArray(scope) && !scope.some(isZoneName) && subject.fields[field]?.type === 'flag';
  // "Is 203.0.113.7 in the list?" is answered by whether the list is found.
  const isSought = values.length > 0 && isFreeText(subject.fields[field]) && !subject.fields[field]?.values;
  return (
    !isSought && where.some((condition) => condition.field === subject.key && condition.op === 'is' && !condition.not)
  );
}
