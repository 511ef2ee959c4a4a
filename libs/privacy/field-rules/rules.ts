import { z } from 'zod';

/**
 * One entry of the policy's `deny` or `pii` list. `keys` is the path to the value that the rule covers. A rule with no
 * keys covers the whole value.
 */
export interface FieldRule {
  keys: string[];
  access: 'denied' | 'pii';
}

export interface RuleLists {
  deny: string[];
  pii: string[];
}

const ANY_KEY = '*';

// A path is keys between dots. Other notations are refused, because they would match nothing and so hide nothing.
const Path = z
  .string()
  .trim()
  .min(1)
  .refine((path) => !/->|#>|(?:^|\.)\$\.|\.\.|\.$|\.["']|\[["']|\*\*/.test(path), {
    error: 'Write a path as keys between dots, such as profile.address.street.',
  });

/** The `deny` and `pii` keys of a policy section. `fields` says what they list, such as "Columns". */
export function ruleLists(fields: string): Record<keyof RuleLists, z.ZodDefault<z.ZodArray<typeof Path>>> {
  const list = z.array(Path).default([]);
  return {
    deny: list.describe(`${fields}, or paths in their JSON, that can never be read.`),
    pii: list.describe(`${fields}, or paths in their JSON, that become tokens before a program or model sees them.`),
  };
}

/**
 * Splits a path into lower-case keys. It drops brackets such as `[0]`, because a rule covers every item of an array.
 */
const splitPath = (path: string): string[] =>
  path
    .toLowerCase()
    .replace(/\[[\d*]*\]/g, '')
    .split('.');

export function parseFieldRules({ deny, pii }: RuleLists): FieldRule[] {
  return [
    ...deny.map((path): FieldRule => ({ keys: splitPath(path), access: 'denied' })),
    ...pii.map((path): FieldRule => ({ keys: splitPath(path), access: 'pii' })),
  ];
}

/** Returns the rules that apply to the value under `key`. A key with dots also counts as the path that it spells. */
export function rulesUnder(rules: FieldRule[], key: string): FieldRule[] {
  const under = (above: FieldRule[], step: string): FieldRule[] => stepDown(above, (first) => first === step);
  return distinct([...under(rules, key.toLowerCase()), ...splitPath(key).reduce(under, rules)]);
}

/** Returns the rules that apply to the items of an array. A rule's path may include an array index or leave it out. */
export function rulesOfItems(rules: FieldRule[]): FieldRule[] {
  return distinct([...rules, ...stepDown(rules, (first) => /^\d+$/.test(first))]);
}

function stepDown(rules: FieldRule[], fits: (key: string) => boolean): FieldRule[] {
  return rules.flatMap((rule) => {
    const [first, ...keys] = rule.keys;
    if (first === undefined) return [rule];
    return first === ANY_KEY || fits(first) ? [{ ...rule, keys }] : [];
  });
}

const distinct = (rules: FieldRule[]): FieldRule[] => [
  ...new Map(rules.map((rule) => [JSON.stringify(rule), rule])).values(),
];

export function strictestAccess(rules: FieldRule[]): FieldRule['access'] | undefined {
  return rules.some(({ access }) => access === 'denied') ? 'denied' : rules[0]?.access;
}
