import { isUtf8 } from 'node:buffer';
import { parseFieldRules, rulesUnder, applyFieldRules } from '#libs/privacy';
import type { Run } from '#libs/sources/kit';
import type { Fields } from '../catalog/api.ts';
import type { StreamsPolicy } from '../catalog/index.ts';
import { matches } from './keys.ts';

/**
 * Matches control characters, which reveal binary data such as Protocol Buffers even when it is valid UTF-8. Tabs, line
 * breaks and colour codes count as text.
 */
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\0-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f]/;
/** A run of text that is too long to occur by chance in a binary id. */
const READABLE = /[ -~]{6}|[가-힣]{2}/;

const isText = (bytes: Buffer): boolean => isUtf8(bytes) && !CONTROL.test(bytes.toString());
const spell = (bytes: Buffer): string => (isText(bytes) ? bytes.toString() : `0x${bytes.toString('hex')}`);

/** Turns the `[name, value, name, value]` of a stream's entries into what a program may see. */
export function fieldReader(
  run: Pick<Run, 'conceal' | 'notice' | 'markPeople'>,
  key: string,
  policy: StreamsPolicy,
): (flat: Buffer[]) => Fields {
  const rules = Object.entries(policy.fields).flatMap(([pattern, lists]) =>
    matches(pattern, key) ? parseFieldRules(lists) : [],
  );
  const conceal = (value: string): string => run.conceal(value);

  function decodeValue(name: string, bytes: Buffer): unknown {
    const text = spell(bytes);
    const value = applyFieldRules(text, { rules: rulesUnder(rules, name), conceal, isWhole: true });
    if (value !== text || isText(bytes)) return value;
    run.notice({
      en: `${key} has binary fields. They are shown in hexadecimal, or as tokens where they hold text.`,
      ko: `${key}에 바이너리 필드가 있습니다. 16진수로 표시하며, 문자열이 들어 있는 값은 토큰으로 바꿉니다.`,
    });
    // The tokenizer cannot find a secret that is written in hexadecimal, but a model could still decode it.
    return READABLE.test(bytes.toString().replaceAll('\0', '')) ? conceal(text) : text;
  }

  return (flat) => {
    const values = new Map<string, unknown[]>();
    for (let at = 0; at < flat.length; at += 2) {
      const [name, bytes] = flat.slice(at, at + 2) as [Buffer, Buffer];
      const value = decodeValue(name.toString(), bytes);
      if (value === undefined) continue;
      const known = values.get(spell(name)) ?? [];
      values.set(spell(name), known);
      known.push(value);
    }
    // A repeated field becomes a list under its own name, because secrets are recognized by their field's name.
    const fields = Object.fromEntries([...values].map(([name, all]) => [name, all.length > 1 ? all : all[0]]));
    run.markPeople(fields, [key]);
    return fields;
  };
}
