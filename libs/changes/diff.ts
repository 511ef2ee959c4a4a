import { isRecord } from '#libs/base';

/** Matches characters that are invisible or reverse text. A diff escapes them, so the approver sees what is sent. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

function shown(value: unknown): string {
  const text = typeof value === 'string' && value !== '' && value === value.trim() ? value : JSON.stringify(value);
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

function fieldLines(value: unknown, path: string): string[] {
  if (value === undefined || (value === null && path === '')) return [];
  if (isRecord(value) && Object.keys(value).length > 0) {
    return Object.entries(value).flatMap(([key, item]) =>
      fieldLines(item, path ? `${path}.${shown(key)}` : shown(key)),
    );
  }
  if (Array.isArray(value) && value.length > 0)
    return value.flatMap((item, index) => fieldLines(item, `${path}[${index}]`));
  return [path ? `${path}: ${shown(value)}` : shown(value)];
}

/** Returns a line for each field. `-` marks an old value, `+` a new value, and an indent an unchanged value. */
export function diffLines(before: unknown, after: unknown): string[] {
  const [old, next] = [new Set(fieldLines(before, '')), new Set(fieldLines(after, ''))];
  return [
    ...[...old.intersection(next)].map((line) => `  ${line}`),
    ...[...old.difference(next)].map((line) => `- ${line}`),
    ...[...next.difference(old)].map((line) => `+ ${line}`),
  ];
}
