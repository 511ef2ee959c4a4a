import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { isRecord } from '#libs/base';
import { without, type Fields } from '../../../catalog/actions/definition.ts';
import { MASK } from '../../../catalog/mask.ts';
import { maskSecrets } from '../../../read/http/mask.ts';
import { impossibleChange } from '../../procedure.ts';

/** Fields that hold one of several alternatives. An edit replaces such a field instead of merging into it. */
const CHOICES = ['target_url', 'query_string'];

/** Merges an edit into the existing rule, field by field, because Cloudflare replaces the whole rule on a write. */
export function editedRule(rule: Fields, changes: Fields): Fields {
  const isOtherAction = (changes.action ?? rule.action) !== rule.action;
  const base = isOtherAction ? without(rule, ['action_parameters', 'logging']) : rule;
  return merge(base, maskSecrets(base), changes);
}

/**
 * Merges `changes` into `current`. `seen` is `current` with its secrets masked, as a program reads it. If a program
 * sends a masked value back unchanged, the real value is kept.
 */
function merge(current: Fields, seen: unknown, changes: Fields): Fields {
  const merged = { ...current };
  // A TTL setting has a duration (`default`) only in the `override_origin` mode.
  if (typeof changes.mode === 'string' && changes.mode !== 'override_origin') delete merged.default;

  for (const [name, change] of Object.entries(changes)) {
    const [old, oldSeen] = [current[name], isRecord(seen) ? seen[name] : undefined];
    if (change === undefined || isDeepStrictEqual(change, oldSeen)) continue;
    if (change === null) delete merged[name];
    else if (!isRecord(change)) merged[name] = withNothingHidden(change, name);
    else merged[name] = isRecord(old) && !CHOICES.includes(name) ? merge(old, oldSeen, change) : merge({}, {}, change);
  }
  return merged;
}

function withNothingHidden(value: unknown, name: string): unknown {
  if (!JSON.stringify(value).includes(MASK)) return value;
  throw impossibleChange(
    `The rule's ${name} holds a secret that opsgate shows as ${MASK}, and writing that would destroy it. Edit it in the Cloudflare dashboard.`,
    `규칙의 ${name} 값에 ${MASK} 표시로 가려진 비밀 값이 있어, 그대로 쓰면 원래 값이 사라집니다. Cloudflare 대시보드에서 수정해 주세요.`,
  );
}

const Ttl = z
  .object({ mode: z.string(), default: z.number().optional() })
  .refine(
    (ttl) => (ttl.mode === 'override_origin') === (ttl.default !== undefined),
    'The mode override_origin, and no other, takes a default',
  )
  .optional();

const PARAMETERS: Record<string, z.ZodType> = {
  set_cache_settings: z.object({ edge_ttl: Ttl, browser_ttl: Ttl }),
  redirect: z.object({ from_value: z.object({ target_url: z.object({}) }) }),
  skip: z.object({}),
};

/** Throws unless the rule has all that Cloudflare requires. */
export function requireWhole(rule: Fields): void {
  const action_parameters = PARAMETERS[String(rule.action)] ?? z.unknown().optional();
  const { error } = z.object({ expression: z.string(), action: z.string(), action_parameters }).safeParse(rule);
  if (!error) return;
  const faults = z.prettifyError(error);
  throw impossibleChange(`The rule is incomplete:\n${faults}`, `규칙에 필요한 값이 빠졌습니다:\n${faults}`);
}
