// The sentence that answers a measure form.
import type { Locale, Phrase } from '#libs/base';
import { label } from '#libs/forms';
import { particle } from '../korean.ts';
import { capitalize } from '../words.ts';
import { countHeadline, leaderHeadline } from './group-headlines.ts';
import { measureOf } from './plan.ts';
import type { Measured } from './read.ts';
import { sayShare, settingOf, type Setting } from './setting.ts';
import { isEmpty, isRanking } from './shape.ts';
import { formatFigure, sayChange, sayFigure } from './wording.ts';

export function headline(measured: Measured, scope: Phrase | undefined, locale: Locale): string {
  const { having = [], count, order, top } = measured.plan.form;
  const { language } = locale;
  const setting = settingOf(measured, scope, locale);
  // In "the worst 5 zones with over 1,000 requests", the threshold only says which zones take part.
  const isRanked = (!!order || !!top) && !!measured.groups?.length;
  if (count || (having.length > 0 && !isRanked)) return countHeadline(setting)[language];
  if (isEmpty(measured) && having.length === 0) return emptyHeadline(setting)[language];
  const groups = isRanking(measured) ? (measured.groups ?? []) : [];
  // The events that have no referrer are often the most, but they are not the top referrer.
  const leader = groups.find(({ keys }) => keys.length !== 1 || keys[0] !== '') ?? groups[0];
  const otherwise = having.length > 0 ? countHeadline : totalHeadline;
  return ((leader && leaderHeadline(setting, leader)) ?? otherwise(setting))[language];
}

function emptyHeadline({ measured: { plan }, place, language }: Setting): Phrase {
  const measure = measureOf(plan.measures, plan.asked[0] ?? '');
  const name = label(measure, language);
  if (measure.adds && !measure.of.kind)
    return {
      en: `No ${name}${place.en} in this window.`,
      ko: `${place.ko}: 이 구간의 ${particle(name, '은', '는')} 0입니다.`,
    };
  return {
    en: `There is no data${place.en} in this window, and so no ${name}.`,
    ko: `${place.ko}: 이 구간에 데이터가 없어 ${name} 값이 없습니다.`,
  };
}

function totalHeadline({ measured: { plan, total }, place, language }: Setting): Phrase {
  const { measures, asked, lead } = plan;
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
    const [name, of] = [label(measure, language), sayShare(plan)];
    return {
      en: `The ${of.en} in the ${name}${place.en} is ${share} (${part} of ${whole})${against}.`,
      ko: `${place.ko}: ${of.ko} ${share} (${name} ${whole} 중 ${part})${against}`,
    };
  }
  const figures = (change ? [lead] : asked).map((name) =>
    sayFigure(measureOf(measures, name), total.figures[name], language),
  );
  return {
    en: `${capitalize(new Intl.ListFormat('en').format(figures))}${place.en}${against}.`,
    ko: `${place.ko}: ${figures.join(', ')}${against}`,
  };
}
