// Runs every detector over one text, settles overlaps and makes the replacements.
import { OpsError } from '#libs/base';
import { CONCEALED, ISSUED, REMOVED } from '../tokens.ts';
import { findEmails } from './detectors/email.ts';
import { collect, matchSpan, unrollRepeats, type Detector, type Finding, type Span } from './detectors/finding.ts';
import { findIbans } from './detectors/iban.ts';
import { findCards, findResidentNumbers, findSocialSecurityNumbers } from './detectors/identity-number.ts';
import { findIpv4, findIpv6 } from './detectors/ip.ts';
import { PHONES } from './detectors/phone.ts';
import { decodeLayers, type Decoding } from './decodings.ts';

/** Shorter text is not scanned. The shortest value that a detector can find is the IP address ::1. */
const MIN_CHARACTERS = 3;
const MAX_CHARACTERS = 64_000_000;

const MAY_BE_PERSONAL = /[\d@]/;
const ADDRESSES: Detector[] = [findEmails, findIpv6, findIpv4, findIbans];
const NUMBERS: Detector[] = [findResidentNumbers, findCards, findSocialSecurityNumbers, ...PHONES];
/** A quick test for nine digits close together. Every number in NUMBERS passes it, and most text does not. */
const LONG_NUMBER = /\d(?:[ .()-]{0,3}\d){8}/;
/** Matches tokens, UUIDs and hex ids. Their digits can look like a personal number, and must be left alone. */
const IDENTIFIER = unrollRepeats(
  new RegExp(
    String.raw`${ISSUED}|${CONCEALED.source}|\b[\da-f]{8}(?:(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{24,56})\b`,
    'gi',
  ),
);

type Issue = (finding: Finding) => string;

export interface ScanRules {
  secrets: Detector<Span>[];
  /** Returns the token for a finding. Without this function, personal data is left alone. */
  issue?: Issue;
}

interface Edit extends Span {
  replacement: string;
}

/** Replaces secrets and personal data. Where two findings overlap, the one that is looked for first wins. */
export function scan(text: string, label: string, { secrets, issue }: ScanRules): string {
  if (text.length > MAX_CHARACTERS) {
    throw new OpsError(
      {
        en: 'The text is too large to check for personal data. Ask for less at a time.',
        ko: '텍스트가 너무 커서 개인정보를 검사할 수 없습니다. 범위를 줄여서 다시 요청해 주세요.',
      },
      { code: 'text_too_large' },
    );
  }
  if (text.length < MIN_CHARACTERS) return text;
  const decodings = decodeLayers(text);
  const edits: Edit[] = [];
  let claimed: Uint8Array | undefined;

  function claim(start: number, end: number): boolean {
    claimed ??= new Uint8Array(text.length);
    for (let index = start; index < end; index++) if (claimed[index]) return false;
    for (let index = start; index < end; index++) claimed[index] = 1;
    return true;
  }

  function tokenize(findings: Finding[], issue: Issue): void {
    for (const finding of findings) {
      const { start, end } = finding;
      if (claim(start, end)) edits.push({ start, end, replacement: issue(finding) });
    }
  }

  for (const { start, end } of merge(search(decodings, secrets, label))) {
    claim(start, end);
    edits.push({ start, end, replacement: REMOVED });
  }
  if (issue && decodings.some(({ text }) => MAY_BE_PERSONAL.test(text))) {
    tokenize(search(decodings, ADDRESSES, label), issue);
    const withNumbers = decodings.filter((decoding) => LONG_NUMBER.test(decoding.text));
    const numbers = search(withNumbers, NUMBERS, label);
    if (numbers.length > 0) for (const { start, end } of collect(IDENTIFIER, text, matchSpan)) claim(start, end);
    tokenize(numbers, issue);
  }
  return edits.length === 0 ? text : apply(text, edits);
}

/** Runs the detectors on each decoding, and returns their findings with positions in the original text. */
function search<T extends Span>(decodings: Decoding[], detectors: Detector<T>[], label: string): T[] {
  const found: T[] = [];
  for (const { text, origin } of decodings) {
    for (const detect of detectors) {
      for (const span of detect(text, label)) {
        span.start = origin(span.start);
        span.end = origin(span.end);
        found.push(span);
      }
    }
  }
  return found;
}

function byStart(a: Span, b: Span): number {
  return a.start - b.start;
}

/** Merges overlapping spans. When detectors disagree on where a secret ends, all that any of them found is removed. */
function merge(spans: Span[]): Span[] {
  if (spans.length < 2) return spans;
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
