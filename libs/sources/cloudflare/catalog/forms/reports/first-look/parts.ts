// Says which symptoms bear on an earlier answer, so that "why?" after it can be a first look.
import type { Condition, Form } from '#libs/messages';
import { firewall } from '../../datasets/firewall.ts';
import { traffic } from '../../datasets/traffic.ts';
import type { Part } from './words.ts';

const PART_OF_MEASURE: [RegExp, Part][] = [
  [/^errorRate$/, 'errors'],
  [/^(?:requests|perSecond)$/, 'requests'],
  [/^(?:originTime|ttfb)/, 'latency'],
  [/^hitRatio$/, 'cache'],
  [/^blockRate$/, 'blocks'],
];

/** An answer that was narrowed in any other way, as to one path or to 404s, is about something that is not examined. */
export function partsFor({ of, show = ['requests'], where = [], share = [] }: Form): Part[] | undefined {
  const [condition, ...others] = [...where, ...share];
  if (others.length > 0 || (of !== traffic.name && of !== firewall.name)) return undefined;
  if (condition) return partOfCondition(condition);
  if (of === firewall.name) return ['blocks'];
  const parts = show.flatMap((measure) => PART_OF_MEASURE.find(([names]) => names.test(measure))?.[1] ?? []);
  return parts.length === show.length ? [...new Set(parts)] : undefined;
}

function partOfCondition({ field, op, values, not }: Condition): Part[] | undefined {
  if (op !== 'is' || not) return undefined;
  if (field === 'action' && values.includes('block')) return ['blocks'];
  const isServerError =
    /^(?:status|originStatus)$/.test(field) && values.every((value) => String(value).startsWith('5'));
  return isServerError ? ['errors'] : undefined;
}
