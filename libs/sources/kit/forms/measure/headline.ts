// The sentence that answers a measure form. It repeats the conditions, so that a part is not taken for the total.
import type { Locale, Phrase } from '#libs/base';
import { label, sayCondition, type Field } from '#libs/forms';
import { formatCount, formatPercent, type Condition } from '#libs/messages';
import { isByScope, measureOf, type Plan } from './plan.ts';
import { changeOf, type Entry } from './rank.ts';
import type { Measured } from './read.ts';
import { capitalized, formatFigure, plural, sayChange, sayFigure, sayGroup, title } from './wording.ts';

/** What a headline is made from. `place` is "on example.com (status 404)", or "example.com (…)" in Korean. */
interface Setting extends Locale {
  measured: Measured;
  plan: Plan;
  total: Entry;
  place: string;
}

export function headline(measured: Measured, scope: Phrase | undefined, locale: Locale): string {
  const { plan, total } = measured;
  const { language } = locale;
  const { where = [], having = [], count } = plan.form;
  const conditions = where.length > 0 ? ` (${sayAll(where, plan.dataset.fields, locale)})` : '';
  const name = scope?.[language] ?? label(plan.dataset, language);
  const place = { en: `${scope ? 'on' : 'in'} ${name}`, ko: name }[language] + conditions;
  const setting = { ...locale, measured, plan, total, place };

  if (count || having.length > 0) {
    // The things that are counted say enough where there is no scope. Zones are counted "of" their scope.
    const en = !scope ? conditions : ` ${isByScope(plan) ? 'out of' : 'on'} ${name}${conditions}`;
    return countHeadline({ ...setting, place: language === 'en' ? en : place }, measured)[language];
  }
  if (isEmpty(measured)) return emptyHeadline(setting)[language];
  const [leader] = isRanking(measured) ? (measured.groups ?? []) : [];
  return ((leader && leaderHeadline(setting, leader)) ?? totalHeadline(setting))[language];
}

/** Whether the answer is the first group. If not, it is the total, and any groups are its detail. */
export function isRanking({ plan, total, groups }: Measured): boolean {
  const { order, top, compare, grain, count, having = [] } = plan.form;
  const isDetail = !!compare || !!grain || plan.lead === 'share' || isByScope(plan);
  return (
    !!groups && (!!order || !!top || !!count || having.length > 0 || !isDetail || total.figures[plan.lead] === null)
  );
}

/** Whether there is nothing to show but zeros and unknowns. A rate of zero is an answer. */
export function isEmpty({ plan, total, groups = [], points = [] }: Measured): boolean {
  const isBlank = ([name, value]: [string, number | null]): boolean => {
    const { per, of } = measureOf(plan.measures, name);
    return value === null || (value === 0 && !per && !of.kind);
  };
  return [total, ...groups, ...points].every(({ figures, before = {} }) =>
    [...Object.entries(figures), ...Object.entries(before)].every(isBlank),
  );
}

function sayAll(conditions: Condition[], fields: Record<string, Field>, { language }: Locale): string {
  return conditions.map((each) => sayCondition(each, fields[each.field], language)).join(', ');
}

function emptyHeadline({ plan, place, language }: Setting): Phrase {
  const measure = measureOf(plan.measures, plan.asked[0] ?? '');
  const name = label(measure, language);
  if (measure.adds && !measure.of.kind)
    return { en: `No ${name} ${place} in this window.`, ko: `${place}: 이 구간의 ${name} 0` };
  return {
    en: `There is no data ${place} in this window, and so no ${name}.`,
    ko: `${place}: 이 구간에 데이터가 없어 ${name} 값이 없습니다.`,
  };
}

function totalHeadline(setting: Setting): Phrase {
  const { plan, total, place, language } = setting;
  const { measures, asked, lead, form } = plan;
  const before = formatFigure(measureOf(measures, lead), total.before?.[lead]);
  const change = total.before && sayChange(plan, total, lead, language);
  const against = change
    ? { en: `, against ${before}: ${change}`, ko: `, 비교 기간 ${before} 대비 ${change}` }[language]
    : '';

  if (lead === 'share') {
    const [main = ''] = asked;
    const measure = measureOf(measures, main);
    const share = formatFigure(measureOf(measures, lead), total.figures.share);
    const [part, whole] = [total.figures.part ?? 0, total.figures[main]].map((value) => formatFigure(measure, value));
    const [name, conditions] = [label(measure, language), sayAll(form.share ?? [], plan.dataset.fields, setting)];
    return {
      en: `${share} of the ${name} ${place} had ${conditions} (${part} of ${whole})${against}.`,
      ko: `${place}: ${conditions} 비율 ${share} (${name} ${whole} 중 ${part})${against}`,
    };
  }
  const figures = (change ? [lead] : asked).map((name) =>
    sayFigure(measureOf(measures, name), total.figures[name], language),
  );
  return {
    en: `${capitalized(new Intl.ListFormat('en').format(figures))} ${place}${against}.`,
    ko: `${place}: ${figures.join(', ')}${against}`,
  };
}

/** Undefined if the leader has no figure, or leads with nothing. */
function leaderHeadline(setting: Setting, leader: Entry): Phrase | undefined {
  const { plan, total, place, language } = setting;
  const { measures, rankedBy, lead, form } = plan;
  const isLow = form.order?.direction === 'asc';
  const group = sayGroup(setting.measured, leader, setting);
  // A bare number, such as a status, would read as a figure.
  const field = /^\d+$/.test(leader.keys[0] ?? '') && /^\d/.test(group) && plan.dataset.fields[form.by?.[0] ?? ''];
  const who = field ? `${title(field, language)} ${group}` : group;

  if (rankedBy === 'change') {
    const change = changeOf(leader, lead) ?? 0;
    if (isLow ? change >= 0 : change <= 0) return undefined;
    const [name, said] = [label(measureOf(measures, lead), language), sayChange(plan, leader, lead, language)];
    return {
      en: `${who} has the biggest ${isLow ? 'fall' : 'rise'} in ${name} ${place}: ${said}.`,
      ko: `${place}: ${name} ${isLow ? '감소' : '증가'} 1위는 ${who}, ${said}`,
    };
  }

  const measure = measureOf(measures, rankedBy);
  const [value = null, whole] = [leader.figures[rankedBy], total.figures[rankedBy]];
  if (value === null || (value === 0 && !isLow)) return undefined;
  const conditions = rankedBy === 'share' ? sayAll(form.share ?? [], plan.dataset.fields, setting) : '';
  const name = conditions
    ? { en: `share of ${conditions}`, ko: `${conditions} 비율` }[language]
    : label(measure, language);
  const extreme = measure.unit === 'count' ? ['most', 'fewest'] : ['highest', 'lowest'];
  const [figure, all] = [value, whole].map((each) => formatFigure(measure, each));
  const share = hasShares(plan, rankedBy) && whole ? formatPercent((value / whole) * 100) : undefined;
  return {
    en: `${who} has the ${extreme[Number(isLow)]} ${name} ${place}: ${figure}${share ? ` of ${all} (${share})` : ''}.`,
    ko: `${place}: ${name} ${isLow ? '최하위는' : '1위는'} ${who}, ${figure}${share ? ` (전체 ${all} 중 ${share})` : ''}`,
  };
}

/** Whether the groups' figures add up to the total. The levels of intervals do not. */
export function hasShares({ measures, form }: Plan, name: string): boolean {
  const { adds = false, of } = measureOf(measures, name);
  return adds && (!of.kind || !!form.by?.length);
}

function countHeadline(setting: Setting, { count = 0, isCountExact }: Measured): Phrase {
  const { plan, place, language } = setting;
  const { by = [], having = [] } = plan.form;
  const names = by.map((field) => label(plan.dataset.fields[field] ?? plan.dataset, language));
  const [only = { en: 'interval', ko: '간격' }[language]] = names;
  const things =
    names.length > 1 ? [`pair of ${names.join(' and ')}`, `pairs of ${names.join(' and ')}`] : [only, plural(only)];
  const number = formatCount(count);
  const test = sayAll(having, plan.measures, setting);
  const amount = isCountExact ? number : `At least ${number}`;
  return {
    en: `${amount} ${things[Number(count !== 1)]}${place}${test && ` ${count === 1 ? 'has' : 'have'} ${test}`}.`,
    ko: `${place}: ${test && `${test}인 `}${names.length > 1 ? `${names.join(' · ')} 조합` : only} ${number}개${isCountExact ? '' : ' 이상'}`,
  };
}
