import { isRecord } from '#libs/base';
import { rulesOfItems, rulesUnder, strictestAccess, type FieldRule } from './rules.ts';

interface Screening {
  rules: FieldRule[];
  conceal: (value: string) => string;
  /**
   * True when the value is a whole document. A string is then expected to be JSON, and is hidden if it is not, because
   * it cannot be checked. False for a part of a document, where a string may be plain text.
   */
  isWhole: boolean;
}

/**
 * Returns a copy of the JSON without its denied values, and with tokens in place of its personal values. The rules also
 * apply to JSON inside a string, which stays a string. Returns undefined if the whole value is denied.
 */
export function applyFieldRules(value: unknown, { rules, conceal, isWhole }: Screening): unknown {
  if (rules.length === 0) return value;
  const part = (item: unknown, its: FieldRule[]): unknown =>
    applyFieldRules(item, { rules: its, conceal, isWhole: false });

  const own = strictestAccess(rules.filter(({ keys }) => keys.length === 0));
  if (own === 'denied') return undefined;
  if (own === 'pii') {
    // A token can be revealed, so the denied parts are removed before the value becomes a token.
    const rest = applyFieldRules(value, { rules: rules.filter(({ access }) => access === 'denied'), conceal, isWhole });
    if (rest === undefined || rest === null) return rest;
    return conceal(typeof rest === 'string' ? rest : JSON.stringify(rest));
  }
  if (Array.isArray(value)) return value.map((item) => part(item, rulesOfItems(rules)) ?? null);
  if (isRecord(value)) {
    const entries = Object.entries(value).map(([key, item]) => [key, part(item, rulesUnder(rules, key))]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  if (typeof value !== 'string' || value === '' || !(isWhole || value.includes('{'))) return value;

  let parsed: unknown;
  try {
    parsed = parseExactJson(value);
  } catch {
    return strictestAccess(rules) === 'denied' ? undefined : conceal(value);
  }
  return JSON.stringify(part(parsed, rules));
}

/** Parses JSON without rounding. A number with more digits than JavaScript can hold becomes a string. */
export function parseExactJson(text: string): unknown {
  return JSON.parse(text, (_, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? '';
    if (typeof value !== 'number' || significantDigits(source) === significantDigits(String(value))) return value;
    return source;
  });
}

const significantDigits = (number: string): string => number.replace(/e.*|\D/gi, '').replace(/^0+|(?<!0)0+$/g, '');
