import { unescape } from 'node:querystring';
import { stripVTControlCharacters, styleText } from 'node:util';
import { counted } from '#libs/base';
import type { Environment } from '#libs/config';
import type { Finding } from '#libs/sources/kit';
import type { ProbedPart } from './part.ts';

/** A shorter secret is not hidden. Hiding it wherever it occurs would garble the report, and so give the value away. */
const MIN_SECRET_CHARS = 8;
const MAX_TEXT_CHARS = 1_000;

const MARKS = {
  ok: ['green', '✓'],
  unproven: ['dim', '?'],
  warning: ['yellow', '!'],
  fault: ['red', '✗'],
} as const;

export interface Report {
  version: 1;
  ok: boolean;
  parts: ProbedPart[];
}

/** Removes secrets from the findings. No probe prints one on purpose, but a server's error message may quote one. */
export function buildReport(parts: ProbedPart[], env: Environment): Report {
  const secrets = secretsIn(env);
  function clean(text: string): string {
    const hidden = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[SECRET]'), text);
    return stripVTControlCharacters(hidden)
      .replaceAll(/\p{Cc}/gu, ' ')
      .slice(0, MAX_TEXT_CHARS);
  }
  const cleaned = ({ status, text, fix }: Finding): Finding => ({
    status,
    text: clean(text),
    ...(fix && { fix: clean(fix) }),
  });
  return {
    version: 1,
    ok: parts.every(({ findings }) => findings.every(({ status }) => status !== 'fault')),
    parts: parts.map(({ name, findings }) => ({ name, findings: findings.map(cleaned) })),
  };
}

function secretsIn(env: Environment): string[] {
  const values = Object.entries(env).flatMap(([name, value = '']) => {
    if (/_(TOKEN|SECRETS?|PASSWORD|KEY|HEADERS)(_|$)/.test(name)) return [value, ...value.split(/[\s,]+/)];
    const credentials = value.matchAll(/:\/\/(?:[^:/@]*:)?(?!opsgate-setup@)([^,]*)@/g);
    return [...credentials].flatMap(([, password = '']) => [password, unescape(password)]);
  });
  return values.filter(({ length }) => length >= MIN_SECRET_CHARS).sort((a, b) => b.length - a.length);
}

export function formatReport({ parts }: Report): string {
  const lines = parts.flatMap(({ name, findings }) => [
    styleText('bold', name),
    ...findings.flatMap(({ status, text, fix }) => {
      const [colour, mark] = MARKS[status];
      return [`  ${styleText(colour, mark)} ${text}`, ...(fix ? [`    Fix: ${fix}`] : [])];
    }),
  ]);
  const count = (wanted: Finding['status']): number =>
    parts.flatMap(({ findings }) => findings).filter(({ status }) => status === wanted).length;
  const summary = `${counted(count('fault'), 'fault')} (✗), ${counted(count('warning'), 'warning')} (!), ${count('unproven')} not proven (?).`;
  return [...lines, '', summary].join('\n');
}
