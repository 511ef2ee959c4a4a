// Cuts an order into pieces: literals, Latin words, numbers, Hangul syllables and signs. A literal is known by its shape
// and kept exactly as typed, because a tidied value could change the wrong thing.
import { isIP } from 'node:net';
import { EMOJI_NAME } from '../terms/plain-text.ts';
import { typedText, unwrapMarkup } from '../terms/slack-markup.ts';
import { HOST, zoneOf } from '../terms/tokens.ts';
import { standardKorean } from '../vocabulary/chat-spellings.ts';
import type { Word } from '../phrasing/order-words.ts';

/** A piece with a `key` can be part of a phrase. Its own concept holds if no phrase covers it. */
export interface Piece extends Word {
  key?: string;
}

const ARROW = '(?:(?:--?|=)(?:>|&gt;)|[→⇒➔])';
const QUOTATION = `["“”][^"“”\\n]+["“”]|(?<![a-z\\d])['‘’][^'‘’\\n]+['‘’](?![a-z])|\`[^\`\\n]+\`|「[^「」\\n]+」`;
/** CAA, SPF and DMARC values have spaces, but their own grammar shows where they end. */
const POLICY = String.raw`\b0 (?:issue|issuewild|iodef) (?:"[^"\n]{1,253}"|[\w.-]{1,253}\w)|v=spf1(?: [!-~]{1,253}){0,20}? [-~?+]all\b|v=DMARC1(?:; ?[a-z]{1,5}=[!-:<-~]*[\w%]){1,12};?`;
const PIECE = new RegExp(
  [
    String.raw`(?<link><[a-z]{1,16}:[^<>]*>)`,
    String.raw`(?<decoration><[@!][^<>]*>|(?<!\S)@[\w.-]+|(?!:(?:x|no_entry\w*):)${EMOJI_NAME.source}|(?![❌🚫⛔])\p{Extended_Pictographic}|[\p{Emoji_Modifier}\uFE0F]|[ㅋㅎㅠㅜㄷ]+|\^\^|(?<!\S)[:;]-?[()D](?!\w))`,
    `(?<quotation>${QUOTATION})|(?<policy>${POLICY})|(?<arrow>${ARROW})`,
    String.raw`(?<foreign>(?=[\w.-]{0,63}\P{ASCII})(?<![\w./-])${HOST}(?![\w./-]))`,
    String.raw`(?<run>(?:(?!${ARROW}|(?<=[:(])["'])[!-~’])+)`,
    String.raw`(?<korean>[가-힣]+)|[^\s]|\n`,
  ].join('|'),
  'giu',
);
const ADDRESS = new RegExp(String.raw`^(?:https?://)?(?<host>${HOST})(?<rest>(?::\d+)?/\S*)?$`, 'iu');
const CLOSING = /(?<=[^.,!?;:~)])[.,!?;:~)]{1,8}$/;
/** After a file's ending, punctuation is the sentence's. After "/wiki/Acme_Inc" or "/wiki/Yahoo" it may not be. */
const FILE_END = /\.(?:m?js|css|html?|json|xml|txt|pdf|png|jpe?g|gif|webp|avif|svg|ico|woff2?|zip|mp4|php)$/i;
/** Punctuation is also the sentence's if a list or a new clause follows it. */
const GOES_ON = /^(?:, (?!(?:from|to|on|in)\b)[\w</]|[.!?] [A-Z][a-z]* )/;
const PARTICLE = /^(?:[을를은는와과의만도]|으?로|이?랑|하고|이고|이?요|에서?)요?,?(?: |$)/;
const ASKS = /\b(?:can|could|would|will) (?:you|we|someone|i)\b/i;
/** `&amp;` may be an escaped character, and `,http:` may be where two URLs are joined. */
const TWOFOLD = /&(?:amp|lt|gt);|[,;]https?:/i;
const HEADER = /^(?:X|Access-Control|Content-Security|Referrer|Permissions)(?:-[A-Z][A-Za-z]+)+$/;
const UNITS =
  '(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|wks?|weeks?|[ap]m|r|reqs?|rp[sm]|st|nd|rd|th)';
const WITH_NUMBER = new RegExp(
  String.raw`^(?:(?:\d+(?:\.\d+)?-?${UNITS})+|(?:ttl|top|tlsv?|v(?=1\.)|#)\d[\d.]*)$`,
  'i',
);

/** What shows where a value ends: the text after it, and whether the message is a question, or in Korean. */
interface Around {
  rest: string;
  isAsking: boolean;
  isKorean: boolean;
}

export function splitPieces(message: string): Piece[] {
  const text = message.normalize('NFC');
  const isAsking = ASKS.test(text);
  const isKorean = /(?<!\S)[가-힣]/.test(text);
  let end = -1;
  return [...text.matchAll(PIECE)].flatMap((match) => {
    const isGlued = match.index === end;
    end = match.index + match[0].length;
    const pieces = read(match, { rest: text.slice(end, end + 24), isAsking, isKorean });
    // What touches a sign before it, as in "->7a", may be the rest of a value that begins with that sign.
    const isPart = isGlued && !match.groups?.quotation && !/[가-힣]/.test(text.charAt(match.index - 1));
    return pieces.map((piece, at) => Object.assign(piece, { isGlued: at > 0 || isGlued }, isPart && { isPart }));
  });
}

function read({ 0: typed, groups = {}, index, input }: RegExpExecArray, around: Around): Piece[] {
  if (groups.link) return [literal(typedText(typed)) ?? { concept: 'unknown', typed }];
  // Laughter in the middle of a Latin word is a part of it.
  if (groups.decoration && /^\w/.test(around.rest) && /\w/.test(input.charAt(index - 1)))
    return [{ concept: 'stray', typed }];
  if (groups.decoration) return [{ concept: /^[ㄱ-ㅣ]/.test(typed) ? 'stop' : 'manner', typed }];
  if (groups.quotation) return [quoted(typed.slice(1, -1))];
  if (groups.policy) return [quoted(typed)];
  if (/^~+$/.test(typed) && /\S/.test(input.charAt(index - 1))) return [keyed('!')];
  if (groups.arrow) return [keyed('→')];
  if (groups.korean) return Array.from(standardKorean(typed), (syllable) => ({ ...keyed(syllable), isKorean: true }));
  if (groups.run ?? groups.foreign) return readRun(typed, around);
  return [/[ㄱ-ㅣ]/.test(typed) ? { ...keyed(typed), isKorean: true } : keyed(typed.normalize('NFKC'))];
}

function keyed(typed: string): Piece {
  return { concept: 'unknown', typed, key: typed.toLowerCase().replace(/(?<=.)['’_-](?=.)/g, '') };
}

function quoted(typed: string): Piece {
  // Slack's form of a link or an emoji, or an escaped quotation mark, stands for something else.
  const isRewritten = unwrapMarkup(typed) !== typed || EMOJI_NAME.test(typed) || typed.endsWith('\\');
  if (isRewritten) return { concept: 'unknown', typed };
  const shaped = literal(typed);
  return {
    ...(shaped && shaped.concept !== 'pair' ? shaped : { concept: 'quote', value: typed }),
    typed,
    isQuoted: true,
  };
}

/** Reads what stands between two spaces, or between a space and Hangul. */
function readRun(run: string, around: Around): Piece[] {
  if (/^[.,!?]+$/.test(run)) return Array.from(run.slice(-8), keyed);
  if (/^[-=][.,!?;:]+$/.test(run)) return [{ concept: 'stray', typed: run }];
  const owner = /['’]s$/.test(run) ? literal(run.slice(0, -2)) : undefined;
  if (owner?.concept === 'host') return [owner];
  // Slack's bold.
  if (/^\*\w[^*]*\w\*$/.test(run) && !run.includes('/'))
    return readRun(run.slice(1, -1), around).map((piece) => ({ ...piece, isPart: true }));
  // One word in brackets, as in "Full (strict)", is no clause of its own.
  if (/^[a-z]*\([a-z]+\)[.,!?]?$/i.test(run))
    return run
      .split(/[()]/)
      .filter(Boolean)
      .map((part) => ({ ...keyed(part), isPart: true }));
  if (/^\([^(]/.test(run)) return [keyed('('), ...readRun(run.slice(1), around)];
  const closing = isIP(run) ? '' : (CLOSING.exec(run)?.[0] ?? '');
  const core = run.slice(0, run.length - closing.length);
  const isSentence = FILE_END.test(core) || GOES_ON.test(closing + around.rest) || (closing === '?' && around.isAsking);
  const goesOnInHangul =
    /^[가-힣]/.test(around.rest) &&
    !FILE_END.test(core) &&
    !(PARTICLE.test(around.rest) && /[a-z\d]$/i.test(core) && around.isKorean);
  const isUnclear =
    TWOFOLD.test(core) || (closing === '' ? goesOnInHangul || /^[^\s가-힣]/.test(around.rest) : !isSentence);
  const pieces = readWords(core);
  return [
    ...pieces.map((piece) => ({ ...piece, isUnclear, isPart: pieces.length > 1 })),
    ...Array.from(closing.replaceAll('~', '!'), keyed),
  ];
}

function literal(typed: string): Piece | undefined {
  const as = (concept: string, value: string = typed): Piece => ({ concept, value, typed });
  if (isIP(typed.replace(/\/\d{1,3}$/, ''))) return as('ip', typed.toLowerCase());
  // Security reports write an address as 192[.]0[.]2[.]1, so that nothing makes a link of it.
  const defanged = typed.replaceAll('[.]', '.');
  if (defanged !== typed && isIP(defanged)) return as('ip', defanged);
  if (/^ASN?\d{1,10}$/i.test(typed)) return as('asn', typed.replace(/\D/g, ''));
  if (/^[\w.+-]{1,64}@[\w-]+\.[\w.-]+$/.test(typed)) return as('email');
  const { host = '', rest } = ADDRESS.exec(typed)?.groups ?? {};
  const zone = host === host.normalize('NFKC') && zoneOf(host.toLowerCase());
  if (zone) return { ...(rest ? as('url') : as('host', host.toLowerCase())), zone };
  if (HEADER.test(typed)) return as('header');
  if (/^\/\d\d?$/.test(typed)) return as('mask', typed.slice(1));
  if (/^\/(?!(?:s|sec|m|min|h|hr|ip)$)\S+$/.test(typed)) return as('path');
  if (/^(?!(?:ttl|priority|proxied)=)\w[\w.-]*=\S*$/i.test(typed)) return as('pair');
  return /^(?!(?:https?|tls|ssl)\/)[a-z][\w-]{2,40}\/v?\d[\w.]*$/i.test(typed) ? as('product') : undefined;
}

function readWords(typed: string): Piece[] {
  const found = literal(typed);
  if (found) return [found];
  if (/^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(typed))
    return [{ concept: 'number', value: Number(typed.replaceAll(',', '')), typed, key: typed }];
  if (/^\d{1,2}:\d\d(?:[ap]m)?$|^\d{4}-\d\d-\d\d$/i.test(typed)) return [{ concept: 'later', typed }];
  if (/^[a-z]+(?:['’][a-z]{1,2})?$/i.test(typed) || typed.length === 1) return [keyed(typed)];
  if (WITH_NUMBER.test(typed)) return (typed.match(/[\d.]+|[a-z#]+/gi) ?? []).flatMap(readWords);
  // "192.0.2.1,192.0.2.2", "full(strict)" and "20req/min" are several words. Base64 is one.
  const parts = typed.split(/([,()]|(?<=^[a-z]+)[:=]|\/(?=[a-z\d]{1,7}(?:\/|$))|(?<=\d)\+$)/i).filter(Boolean);
  if (parts.length > 1 && parts.length < 200 && !/\+.|=$/.test(typed)) return parts.flatMap(readWords);
  return [/[a-z\d]/i.test(typed) ? { ...keyed(typed), concept: 'name', value: typed } : keyed(typed)];
}
