import { z } from 'zod';

/** A `deny` or `pii` entry of the policy, as the keys that lead to its value. With no keys it covers the whole value. */
export interface FieldRule {
  keys: string[];
  access: 'denied' | 'pii';
}

export interface RuleLists {
  deny: string[];
  pii: string[];
}

const ANY_KEY = '*';

// A path in another notation would match nothing, and so hide nothing.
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

/** Case is ignored, and so are brackets, because a rule covers every item of an array on its way. */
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

/** The rules of the value under a key. A key with dots also counts as the path that it spells. */
export function rulesUnder(rules: FieldRule[], key: string): FieldRule[] {
  const under = (above: FieldRule[], step: string): FieldRule[] => stepDown(above, (first) => first === step);
  return distinct([...under(rules, key.toLowerCase()), ...splitPath(key).reduce(under, rules)]);
}

/** The rules of any item of an array, which a path may or may not count as a step. */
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
