// Says a form in words. Every answer begins with this, so that a misreading shows. The rules read the words back as the
// same form, so an asker can copy them, edit a part and ask again.
import type { Language, Phrase } from '#libs/base';
import type { Condition, Form } from '#libs/messages';
import { sayComparison, sayGrain, sayPeriod } from './periods/index.ts';
import { COUNT, sayCondition } from './say-condition.ts';
import { label, type Field, type Shorthand, type Subject } from './subject.ts';

const SEPARATOR = ' · ';
const COMPUTED: Record<string, Phrase> = {
  count: COUNT,
  change: { en: 'change', ko: '증감' },
  share: { en: 'share', ko: '비율' },
};

export function sayForm(form: Form, subject: Subject, language: Language): string {
  const { scope, show = [], where = [], share = [], by = [], grain, having = [], window, compare, order, top } = form;
  const pick = (en: string, ko: string): string => ({ en, ko })[language];
  const isDataset = subject.kind === 'dataset';
  const measures: Record<string, Field> = isDataset ? subject.measures : { count: COUNT };
  const name = (part: string): string =>
    label(measures[part] ?? subject.fields[part] ?? COMPUTED[part] ?? { en: part, ko: part }, language);
  const condition = (each: Condition): string =>
    sayCondition(each, subject.fields[each.field], language, isDataset ? subject.phrases : []);
  const groupings = by.map((field) => pick(`by ${name(field)}`, `${name(field)}별`));
  const everywhere = subject.scope && label(subject.fields[subject.scope] ?? subject, language).replace(/s$/, '');
  const shorthand = nameForShown(form, subject);
  const shown = shorthand ? label(shorthand, language) : show.map(name).join(', ');

  const parts = [
    label(subject, language) + (shown && `: ${shown}`),
    scope === 'all' ? pick(`all ${everywhere}s`, `전체 ${everywhere}`) : scope?.join(', '),
    ...where.filter((each) => !shorthand || !isPresence(each, show)).map(condition),
    ...share.map((each) => pick(`share of ${condition(each)}`, `${condition(each)} 비중`)),
    ...groupings,
    grain && sayGrain(grain)[language],
    ...having.map((each) => sayCondition(each, measures[each.field], language)),
    order && sayOrder(order.direction, order.by && name(order.by), isDataset)[language],
    top && sayTop(top, isDataset && order?.direction !== 'asc')[language],
    form.count && pick('how many', '몇 개'),
    window && sayPeriod(window)[language],
    compare && pick(`compared with ${sayComparison(compare).en}`, `${sayComparison(compare).ko} 대비`),
    form.fresh && pick('fresh', '새로 조회'),
  ];
  const said = parts.filter(Boolean).join(SEPARATOR);
  return said.charAt(0).toUpperCase() + said.slice(1);
}

function isPresence({ field, op, not }: Condition, show: string[]): boolean {
  return op === 'set' && !not && show.includes(field);
}

/** A name such as "rollback command" shows a field of the things that have it. It saves saying the field twice. */
function nameForShown({ show = [], where = [] }: Form, { names = [] }: Subject): Shorthand | undefined {
  const present = where.filter((each) => isPresence(each, show));
  if (present.length === 0) return undefined;
  const meaning = JSON.stringify({ where: present.map(({ field, op }) => ({ field, op, values: [] })), show });
  return names.find(({ means }) => JSON.stringify(means) === meaning);
}

/** "Top 500" could be about a status, and so would not read back. */
function sayTop(top: number, isHighest: boolean): Phrase {
  return isHighest && top < 100
    ? { en: `top ${top}`, ko: `상위 ${top}개` }
    : { en: `first ${top}`, ko: `${top}개까지` };
}

/** A dataset's groups are ordered by a figure. A resource's things can be ordered by a name or a time too. */
function sayOrder(direction: 'asc' | 'desc', by: string | undefined, isByFigure: boolean): Phrase {
  const isHigh = direction === 'desc';
  const [en, ko] = isHigh ? ['descending', '내림차순'] : ['ascending', '오름차순'];
  if (by) return { en: `sorted by ${by} ${en}`, ko: `${by} 기준 ${ko}` };
  if (!isByFigure) return { en, ko };
  return isHigh ? { en: 'highest first', ko: '높은 순' } : { en: 'lowest first', ko: '낮은 순' };
}
