import { collect, createFinding, type Finding } from './finding.ts';

/** Latin, Greek and Cyrillic. Hangul is kept apart, because Korean glues words onto an address. */
const LETTER = String.raw`a-z\u00c0-\u052f`;
/** Matches the apostrophe of o'brien, but not the quote that opens a literal such as N'…' or b'…'. */
const APOSTROPHE = String.raw`(?<=[a-z])(?<!\b[benru])'`;
const LOCAL = String.raw`[${LETTER}\d_](?:[${LETTER}\d_.%+-]|${APOSTROPHE}){0,127}|[가-힣]{1,32}`;
const DOMAIN = String.raw`(?:(?:[${LETTER}\d-]{1,63}|[가-힣]{1,63})\.){1,8}(?:xn--[a-z\d]{2,59}|[${LETTER}]{2,24}|한국)`;
/** Matches what follows the @ in logo@2x.png and react@19.0.0-rc.next, which are not email addresses. */
const SCALE_OR_VERSION = String.raw`\dx\.(?:png|jpe?g|gif|webp|avif|svg)|\d+\.\d+\.\d`;

/** The search starts at the @ and then looks back, so text without an @ costs almost nothing. */
const EMAIL = new RegExp(`@(?!${SCALE_OR_VERSION})${DOMAIN}`, 'gi');
const BEFORE_AT = new RegExp(`(?<=(${LOCAL}))@`, 'iy');

export function findEmails(text: string): Finding[] {
  return collect(EMAIL, text, (match) => {
    BEFORE_AT.lastIndex = match.index;
    const local = BEFORE_AT.exec(text)?.[1];
    if (local === undefined) return undefined;
    const address = local + match[0];
    return createFinding('EMAIL', match.index - local.length, address, address.toLowerCase());
  });
}
