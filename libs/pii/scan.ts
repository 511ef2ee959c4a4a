import { OpsError } from '#libs/errors';
import { findEmails } from './email.ts';
import { collect, spanOf, type Detector, type Finding, type Span } from './finding.ts';
import { findCards, findResidentNumbers } from './identity-number.ts';
import { findIpv4, findIpv6 } from './ip.ts';
import { findPhones } from './phone.ts';
import { readingsOf } from './reading.ts';
import { ISSUED, REMOVED } from './token.ts';

const MAX_CHARACTERS = 64_000_000;

const ADDRESSES: Detector[] = [findEmails, findIpv6, findIpv4];
const NUMBERS: Detector[] = [findResidentNumbers, findCards, findPhones];
/** Every number of interest holds this, and most text does not. */
const LONG_NUMBER = /\d(?:[ .()-]{0,3}\d){8}/;
/** Tokens, UUIDs and hex ids can hold a run of digits that reads as a number. */
const IDENTIFIER = new RegExp(
  String.raw`${ISSUED}|\b[\da-f]{8}(?:(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24,56})\b`,
  'gi',
);

export interface Rules {
  findSecrets(text: string): Span[];
  /** Without it, personal data is left alone. */
  issue?(finding: Finding): string;
}

interface Edit extends Span {
  replacement: string;
}

/** Replaces secrets and personal data. Where two findings overlap, the one that is looked for first wins. */
export function scan(text: string, label: string, rules: Rules): string {
  if (text.length > MAX_CHARACTERS) {
    throw new OpsError(
      {
        en: 'The text is too large to check for personal data. Ask for less at a time.',
        ko: '텍스트가 너무 커서 개인정보를 검사할 수 없습니다. 범위를 줄여서 다시 요청해 주세요.',
      },
      { code: 'text_too_large' },
    );
  }
  const readings = readingsOf(text);
  const edits: Edit[] = [];
  let claimed: Uint8Array | undefined;

  function claim(start: number, end: number): boolean {
    claimed ??= new Uint8Array(text.length);
    for (let index = start; index < end; index++) if (claimed[index]) return false;
    claimed.fill(1, start, end);
    return true;
  }

  function tokenize(detectors: Detector[]): void {
    for (const reading of readings) {
      for (const detect of detectors) {
        for (const finding of detect(reading.text, label)) {
          const [start, end] = [reading.origin(finding.start), reading.origin(finding.end)];
          if (rules.issue && claim(start, end)) edits.push({ start, end, replacement: rules.issue(finding) });
        }
      }
    }
  }

  const secrets = readings.flatMap((reading) =>
    rules
      .findSecrets(reading.text)
      .map(({ start, end }) => ({ start: reading.origin(start), end: reading.origin(end) })),
  );
  for (const { start, end } of merge(secrets)) {
    claim(start, end);
    edits.push({ start, end, replacement: REMOVED });
  }
  if (rules.issue) {
    tokenize(ADDRESSES);
    if (readings.some((reading) => LONG_NUMBER.test(reading.text))) {
      for (const { start, end } of collect(IDENTIFIER, text, spanOf)) claim(start, end);
      tokenize(NUMBERS);
    }
  }
  return apply(text, edits);
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}

/** Rules that disagree on where a secret ends remove all that any of them saw. */
function merge(spans: Span[]): Span[] {
  const merged: Span[] = [];
  for (const span of spans.sort(byStart)) {
    const last = merged.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else merged.push(span);
  }
  return merged;
}

function apply(text: string, edits: Edit[]): string {
  let result = '';
  let copied = 0;
  for (const { start, end, replacement } of edits.sort(byStart)) {
    result += text.slice(copied, start) + replacement;
    copied = end;
  }
  return result + text.slice(copied);
}
