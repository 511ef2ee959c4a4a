// What a form does with a field or a value.
import type { Subject } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { senseOf, type Parts, type SenseOf } from '../../forms/grammar/sense.ts';
import { inUnit } from '../../forms/rules/values.ts';
import type { Said } from '../message/mentions.ts';

/** A label that stands before a host, with an underscore. */
const SERVICE = /^(?:dmarc|acme-challenge|mta-sts|_[\w-]+)$/i;

export function filtersOf({ where = [], share = [] }: Parts): Condition[] {
  return [...where, ...share];
}

export function conditionsOf(form: Parts): Condition[] {
  return [...filtersOf(form), ...(form.having ?? [])];
}

export function placesOf({ scope }: Parts = {}): string[] {
  return Array.isArray(scope) ? scope : [];
}

/** The fields and measures that a form names anywhere. */
export function namesIn(form: Parts): string[] {
  const { show = [], by = [], order } = form;
  return [...conditionsOf(form).map(({ field }) => field), ...show, ...by, ...(order?.by ? [order.by] : [])];
}

/** Whether a condition asks for the absence of something. "Off" does, and "not off" does not. */
export function isNegative({ values, not = false }: Condition): boolean {
  return not !== (values.length === 1 && values[0] === 'off');
}

/** Whether a form asks for the groups that have none, as in "zones with no MX record". */
export function asksForNone({ having = [] }: Parts): boolean {
  return having.some(
    ({ op, values: [bound], not }) =>
      !not && (op === 'under' ? bound === 1 : bound === 0 && op !== 'over' && op !== 'atLeast'),
  );
}

/** Whether a value of a form is this literal. A wildcard becomes an operator, and a file is matched in any folder. */
export function spells(value: string | number, literal: string, shape: SenseOf<'literal'>['shape']): boolean {
  const spellings = [literal, literal.replace(/^\*|\*$/, ''), ...(shape === 'file' ? [`/${literal}`] : [])];
  if (shape !== 'host' && shape !== 'email') return spellings.includes(String(value));
  return spellings.some((spelling) => spelling.toLowerCase() === String(value).toLowerCase());
}

/**
 * Lists the values that a list's field can take by putting the message's own words together: a host with its path, and
 * the conventional name of a record, as `_dmarc.example.com` is for "DMARC" and example.com.
 */
export function joinedAddresses(field: string, { subject, mentions }: Said): { whole: string; parts: string[] }[] {
  if (subject.kind === 'dataset' || field === subject.scope) return [];
  const { literals = [] } = subject.fields[field] ?? {};
  const literalAt = (at: number, shape: string): string[] => {
    const literal = senseOf(mentions[at], 'literal');
    return literal?.shape === shape ? literal.values : [];
  };
  const takesUrl = !literals.includes('host') && !literals.includes('path');
  const labels = field === subject.key ? mentions.map(({ typed }) => typed).filter((word) => SERVICE.test(word)) : [];
  return mentions.flatMap((_, at) =>
    literalAt(at, 'host').flatMap((host) => [
      ...(takesUrl ? literalAt(at + 1, 'path') : []).map((path) => ({ whole: host + path, parts: [host, path] })),
      ...labels.map((word) => ({ whole: `_${word.toLowerCase().replace(/^_/, '')}.${host}`, parts: [word, host] })),
    ]),
  );
}

/** Whether a condition holds one of these numbers, in the unit of its field or measure. */
export function holdsNumber({ field, values }: Condition, number: SenseOf<'number'>, subject: Subject): boolean {
  return values.some((value) => isNumber(value, field, number, subject));
}

export function isNumber(value: string | number, name: string, number: SenseOf<'number'>, subject: Subject): boolean {
  const part = (subject.kind === 'dataset' ? subject.measures[name] : undefined) ?? subject.fields[name];
  return inUnit(number, part?.unit)?.some((each) => String(each) === String(value)) === true;
}
