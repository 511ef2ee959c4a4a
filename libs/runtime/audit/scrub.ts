import { isRecord } from '#libs/base';
import type { SourceConfig } from '#libs/config';
import type { AuditEvent } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';

/**
 * Replaces the personal data in an event's detail with placeholders. In a change's `diff`, the fields that the action
 * declares public keep their real values. A plan's `diff` is a list of steps, and each step has its own `action`.
 */
export function scrubAuditDetail(
  { diff, ...rest }: AuditEvent['detail'],
  tokenizer: Tokenizer,
  sources: SourceConfig[],
): AuditEvent['detail'] {
  const detail = tokenizer.tokenizeValue(rest);
  if (diff === undefined) return detail;
  const scrubbed = Array.isArray(diff)
    ? diff.map((step: unknown) => scrubDiff(step, isRecord(step) && step.action, tokenizer, sources))
    : scrubDiff(diff, rest.action, tokenizer, sources);
  return { ...detail, diff: scrubbed };
}

function scrubDiff(diff: unknown, action: unknown, tokenizer: Tokenizer, sources: SourceConfig[]): unknown {
  const tokenized = tokenizer.tokenizeValue(diff);
  if (!isRecord(diff) || !isRecord(tokenized)) return tokenized;
  const actions = sources.flatMap(({ changes }) => changes?.actions ?? []);
  const publicFields = actions.find(({ name }) => name === action)?.publicFields ?? [];
  for (const side of ['before', 'after']) {
    const [exact, kept] = [diff[side], tokenized[side]];
    if (!isRecord(exact) || !isRecord(kept)) continue;
    for (const field of publicFields) if (field in exact) kept[field] = withoutCredentials(exact[field], tokenizer);
  }
  return tokenized;
}

/**
 * Removes credentials even from a public field. A key may have been pasted into a record by mistake, and the change can
 * still be rejected, so the key is not public yet.
 */
function withoutCredentials(json: unknown, tokenizer: Tokenizer): unknown {
  return JSON.parse(JSON.stringify(json ?? null), (_, value: unknown) =>
    typeof value === 'string' ? tokenizer.removeCredentials(value) : value,
  );
}
