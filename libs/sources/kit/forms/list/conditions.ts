// Decides whether a value meets a condition of a form.
import { domainToUnicode } from 'node:url';
import ipaddr from 'ipaddr.js';
import type { Clock, Window } from '#libs/base';
import { resolveRange, type Field } from '#libs/forms';
import type { Condition } from '#libs/messages';
import type { FieldValue, ListedField } from '../things.ts';

export type Single = string | number;

/** Lists a field's values as a form spells them. The list is empty if the thing has none. */
export function singles(value: FieldValue): Single[] {
  if (typeof value === 'boolean') return [value ? 'on' : 'off'];
  return [value ?? []].flat().filter((one) => one !== '');
}

/** Makes the test of a condition. `not` turns the whole of it around, so a thing without a value passes. */
export function compileCondition<Thing>(
  condition: Condition,
  field: Field & Pick<ListedField<never, Thing>, 'alsoIs'>,
  clock: Clock,
): (value: FieldValue, thing?: Thing) => boolean {
  const { op, values, not = false } = condition;
  const tests = op === 'set' ? [() => true] : values.map((wanted) => compileTest(condition, wanted, field, clock));
  const alsoIs = (thing: Thing, value: FieldValue): boolean =>
    op === 'is' && values.some((one) => field.alsoIs?.(thing, String(one), value));
  return (value, thing) =>
    not !==
    (singles(value).some((one) => tests.some((test) => test(one))) || (thing !== undefined && alsoIs(thing, value)));
}

export function isInRange(time: FieldValue, { from, to }: Partial<Window>): boolean {
  const at = Date.parse(String(time));
  return at >= (from ? Date.parse(from) : -Infinity) && at < (to ? Date.parse(to) : Infinity);
}

function compileTest({ op }: Condition, wanted: Single, field: Field, clock: Clock): (value: Single) => boolean {
  switch (op) {
    case 'contains':
    case 'startsWith':
    case 'endsWith': {
      const method = op === 'contains' ? 'includes' : op;
      const piece = String(wanted).toLowerCase();
      return (value) => [String(value).toLowerCase(), fold(value)].some((text) => text[method](piece));
    }
    case 'over':
      return (value) => value > wanted;
    case 'atLeast':
      return (value) => value >= wanted;
    case 'under':
      return (value) => value < wanted;
    case 'atMost':
      return (value) => value <= wanted;
    case 'within': {
      const range = resolveRange(String(wanted), clock);
      return (value) => isInRange(value, range);
    }
    default:
      return compileEquality(String(wanted), field);
  }
}

/** A literal equals every spelling of itself. A range stands for its addresses, and `5xx` for its statuses. */
function compileEquality(wanted: string, { literals = [] }: Field): (value: Single) => boolean {
  const range = literals.includes('ip') ? parseRange(wanted) : undefined;
  if (range) return (value) => isInside(parseRange(String(value)), range);
  if (literals.includes('status') && /^\dxx$/i.test(wanted)) return (value) => String(value)[0] === wanted[0];
  // Case tells paths apart, and nothing else.
  if (wanted.startsWith('/')) return (value) => value === wanted;
  const spell = (value: Single): string => (literals.includes('host') ? fold(value).replace(/\.$/, '') : fold(value));
  const text = spell(wanted);
  return (value) => spell(value) === text;
}

/** Text is compared in lower case, and an internationalized name as people read it. */
function fold(value: Single): string {
  return String(value)
    .toLowerCase()
    .replaceAll(/\bxn--[a-z\d-]+/g, (label) => domainToUnicode(label) || label);
}

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** Parses a range, or an address as the range of itself alone. */
function parseRange(text: string): Range | undefined {
  const [address = ''] = text.split('/', 1);
  if (!ipaddr.IPv4.isValidFourPartDecimal(address) && !ipaddr.IPv6.isValid(address)) return undefined;
  const range = address === text ? `${text}/${address.includes(':') ? 128 : 32}` : text;
  return ipaddr.isValidCIDR(range) ? ipaddr.parseCIDR(range) : undefined;
}

/** Of two ranges that overlap, one holds the other. So a stored range is also found by an address in it. */
function isInside(value: Range | undefined, [base, bits]: Range): boolean {
  return value?.[0].kind() === base.kind() && value[0].match(base, Math.min(bits, value[1]));
}
