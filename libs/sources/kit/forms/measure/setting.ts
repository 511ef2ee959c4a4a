// Where the figures of a headline were measured. The conditions are repeated, so that a part is not taken for the total.
import type { Language, Locale, Phrase } from '#libs/base';
import { label, sayCondition } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { Plan } from './plan.ts';
import type { Measured } from './read.ts';

export interface Setting extends Locale {
  measured: Measured;
  /** The form's conditions in brackets, after a space. It is empty without any. */
  conditions: string;
  /** " on example.com (status 404)", to end an English phrase. The Korean begins a sentence. */
  place: Phrase;
}

/** `scope` names what was read, such as "example.com" or "24 of 25 zones". */
export function settingOf(measured: Measured, scope: Phrase | undefined, locale: Locale): Setting {
  const { plan } = measured;
  const said = sayConditions(plan, plan.form.where ?? [], locale.language);
  const conditions = said && ` (${said})`;
  const place = scope
    ? { en: ` ${/^[\d,]+ /.test(scope.en) ? 'across' : 'on'} ${scope.en}${conditions}`, ko: scope.ko + conditions }
    : { en: said ? ` for ${said}` : '', ko: label(plan.dataset, 'ko') + conditions };
  return { ...locale, measured, conditions, place };
}

export function sayConditions({ dataset }: Plan, conditions: Condition[], language: Language): string {
  return conditions.map((each) => sayCondition(each, dataset.fields[each.field], language, dataset.phrases)).join(', ');
}

/** "Share of verified bots". */
export function sayShare(plan: Plan): Phrase {
  const { share = [] } = plan.form;
  return { en: `share of ${sayConditions(plan, share, 'en')}`, ko: `${sayConditions(plan, share, 'ko')} 비중` };
}
