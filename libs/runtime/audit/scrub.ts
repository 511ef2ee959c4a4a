import { isRecord } from '#libs/base';
import type { SourceConfig } from '#libs/config';
import type { AuditEvent } from '#libs/messages';
import type { Tokenizer } from '#libs/privacy';

/**
 * Tokenizes an event's detail. In a change's `diff`, the fields that its action declares public stay exact.
 * A plan's `diff` lists its steps, each with an `action` of its own.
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

/** A key that was pasted into a record by mistake is not public while its card can still be rejected. */
function withoutCredentials(json: unknown, tokenizer: Tokenizer): unknown {
  return JSON.parse(JSON.stringify(json ?? null), (_, value: unknown) =>
    typeof value === 'string' ? tokenizer.removeCredentials(value) : value,
  );
}
