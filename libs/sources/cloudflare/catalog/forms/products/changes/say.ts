// Says an audit entry: who acted, what they did, and from what to what.
import { z } from 'zod';
import { isRecord, type Language } from '#libs/base';
import { label, type Words } from '#libs/forms';
import { flatten } from '../../../kit/wording.ts';
import { sayParameters, sayRule } from '../rules/say.ts';
import type { Detail, Entry, State } from './entry.ts';
import { ACTIONS, KINDS } from './words.ts';

const RULE_PARAMETERS = new Set(['action_parameters', 'ratelimit']);
const QuotedRule = z.object({
  expression: z.string(),
  action: z.string(),
  enabled: z.boolean().optional(),
  action_parameters: z.looseObject({}).optional(),
  ratelimit: z.looseObject({}).optional(),
});

export function labelIn(named: Record<string, Words>, key: string | null, language: Language): string | undefined {
  const words = key !== null && Object.hasOwn(named, key) ? named[key] : undefined;
  return words && label(words, language);
}

export function sayActor({ actor, actor_email }: Pick<Entry, 'actor' | 'actor_email'>): string {
  return actor_email && actor !== actor_email ? `${actor} (${actor_email})` : (actor ?? '');
}

/** Cloudflare's own description is only in English, so it is used only for an action or a kind that has no words. */
export function sayAction(
  { action, resource, description }: Pick<Entry, 'action' | 'resource' | 'description'>,
  language: Language,
): string {
  const [verb, kind] = [labelIn(ACTIONS, action, language), labelIn(KINDS, resource, language)];
  if (kind && resource === 'purge') return kind;
  if (!verb || !kind) return description || [action, resource].join(' ').trim();
  return { en: `${verb} ${kind}`, ko: `${kind} ${verb}` }[language];
}

/** Describes a change, as in "proxied: false → true". If only the old or the new state is known, shows that state. */
export function sayDifference({ before, after }: Detail, language: Language): string {
  if (before === null || after === null) return sayState(after ?? before, language);
  const side = (state: State, name: string): string => {
    const value = state[name];
    return (RULE_PARAMETERS.has(name) && isRecord(value) ? sayParameters(value, language) : flatten(value)) || '–';
  };
  return Object.keys(after)
    .filter((name) => side(before, name) !== side(after, name))
    .map((name) => `${name}: ${side(before, name)} → ${side(after, name)}`)
    .join(', ');
}

function sayState(state: State | null, language: Language): string {
  const rule = QuotedRule.safeParse(state).data;
  if (!rule) return flatten(state);
  const sentence = sayRule({ ...rule, parameters: { ...rule.action_parameters, ...rule.ratelimit } }, language);
  return rule.enabled === false ? `${sentence}, enabled: false` : sentence;
}
