// Cuts a message into tokens, and finds the stretches whose meaning does not depend on any declared word: literals,
// numbers and time phrases.
import { findTimePhrases, type Unit } from '#libs/forms';
import { plainText } from '../../terms/plain-text.ts';
import { unwrapMarkup } from '../../terms/slack-markup.ts';
import { LONG_FORMS } from '../../vocabulary/chat-spellings.ts';
import type { Sense } from '../grammar/sense.ts';
import { findLiterals, type Literal } from './literals.ts';
import { keyOf } from './spellings.ts';

/** An English word, a number, a sign or a literal. Korean spacing is free, so each Korean syllable is a token. */
export interface Token {
  kind: 'word' | 'syllable' | 'number' | 'sign' | 'literal';
  typed: string;
  key: string;
  start: number;
  /** Whether it follows the token before it with no space between. */
  isAttached: boolean;
}

/** The tokens from `from` up to but not including `to`, and what they can mean. */
export interface Stretch {
  from: number;
  to: number;
  senses: Sense[];
}

/** While the text is tidied, each literal is stood in for by one character of Unicode's private area. */
export interface Lifted {
  text: string;
  literals: Literal[];
}

const FIRST_PLACEHOLDER = 0xe0_00;
export const PLACEHOLDER = /[\uE000-\uF8FF]/;
const TOKEN =
  /(?<literal>[\uE000-\uF8FF])|(?<syllable>[가-힣])|(?<word>[1-5](?:xx|\dx)s?(?![a-z])|_?[a-z][a-z\d]*(?:[_-][a-z\d]+)*)|(?<number>\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)|[<>!]=|[^ \t\r]/gi;
const KINDS = ['literal', 'syllable', 'word', 'number'] as const;

/** The signs that a list of words cannot hold, because its own notation uses them. */
const PAUSE: Sense[] = [{ kind: 'comma' }, { kind: 'filler' }];
const BREAK: Sense[] = [{ kind: 'break' }, { kind: 'filler' }];
const SIGNS: Record<string, Sense[]> = {
  ',': PAUSE,
  ...Object.fromEntries('\n|-()?.!;'.split('').map((sign) => [sign, BREAK])),
  "'": [{ kind: 'filler' }],
};

export function liftLiterals(message: string): Lifted {
  const typed = unwrapMarkup(message).replace(new RegExp(PLACEHOLDER, 'g'), '\uFFFD');
  const literals: Literal[] = [];
  let text = '';
  let at = 0;
  for (const { start, end, literals: found } of findLiterals(typed)) {
    const placeholders = found.map((literal) => String.fromCharCode(FIRST_PLACEHOLDER + literals.push(literal) - 1));
    text += typed.slice(at, start) + placeholders.join('');
    at = end;
  }
  const tidied = plainText((text + typed.slice(at)).replace(/ㅇㅋ+/g, ' '))
    .replace(/(?<=[\uE000-\uF8FF])'s\b|(?<=\b[1-5]\d\d)'?(?:ing|e?d)\b/g, '')
    .replace(/이래요(?![가-힣])/g, '요')
    .replace(/\b(since|after) (?:the |we )(?:[a-z]+ ){1,3}?(?:at|on) (?=\d|[a-z]+day\b)/gi, '$1 ')
    .replace(
      /(?<=\d시|\d분|:\d\d)에? (?:배포|전환|오픈|출시|점검|푸시|발송|장애|이전|작업|롤백)(?:한|하고|된)? (?=이?후|뒤|부터)/g,
      ' ',
    )
    .replace(/(?<=[세나어아해가까데좀])[여용염욤](?![가-힣])/g, '요')
    .replace(/(?<=[a-z])\/(day|hour|hr|min|minute|week|month)\b/gi, ' per $1')
    .replace(/(?<=전)까지(?= ?(?:넓|늘|거슬))/g, '부터')
    .replace(/\b(a|1) (?:full|whole) (?=day|week|month)/gi, '$1 ')
    .replace(/\b(non|top|per)-|\b(top|last|past)(?=\d)/gi, '$1$2 ')
    .replace(/(?<![\w-])[a-z]+1?(?![\w-])/gi, (word) =>
      word === word.toUpperCase() ? word : (LONG_FORMS.get(word)?.join(' ') ?? word),
    );
  return { text: tidied.trim(), literals };
}

export function tokensOf(text: string, literals: Literal[] = []): Token[] {
  return [...text.matchAll(TOKEN)].map(({ 0: typed, groups = {}, index: start }): Token => {
    const kind = KINDS.find((name) => groups[name] !== undefined) ?? 'sign';
    const isAttached = /\S/.test(text.charAt(start - 1));
    // A declared phrase can hold what looks like a literal, as "workers.dev address" does.
    const literal = literals[typed.charCodeAt(0) - FIRST_PLACEHOLDER];
    const isBreak = kind === 'sign' && !(typed === '-' && isAttached);
    return {
      kind,
      typed,
      key: isBreak ? typed : keyOf(literal?.isQuoted === false ? literal.value : typed),
      start,
      isAttached,
    };
  });
}

export function findValues({ text, literals }: Lifted, tokens: Token[]): Stretch[] {
  const startingAt = new Map(tokens.map(({ start }, at) => [start, at]));
  const endingAt = new Map(tokens.map(({ start, typed }, at) => [start + typed.length, at + 1]));
  const stretch = (start: number, end: number, senses: Sense[]): Stretch[] => {
    const [from, to] = [startingAt.get(start), endingAt.get(end)];
    return from === undefined || to === undefined || senses.length === 0 ? [] : [{ from, to, senses }];
  };

  const times = findTimePhrases(text).flatMap((phrase) =>
    stretch(phrase.start, phrase.end, [
      { kind: 'time', phrase },
      ...(phrase.kind === 'length'
        ? [{ kind: 'number' as const, values: [phrase.seconds], unit: 'seconds' as const }]
        : []),
    ]),
  );
  const values = tokens.flatMap(({ kind, typed, start }) => {
    const end = start + typed.length;
    // "!TXT" means "not TXT" to a programmer.
    if (typed === '!' && /^[\w\uE000-\uF8FF]/.test(text.slice(end, end + 1)))
      return stretch(start, end, [{ kind: 'not' }]);
    if (kind === 'sign') return stretch(start, end, SIGNS[typed] ?? []);
    if (kind === 'number')
      return quantities(text, start).flatMap(([length, senses]) => stretch(start, start + length, senses));
    const literal = kind === 'literal' ? literals[typed.charCodeAt(0) - FIRST_PLACEHOLDER] : shapeOfWord(typed);
    return literal
      ? stretch(start, end, [
          { kind: 'literal', shape: literal.shape, values: [literal.value], isQuoted: literal.isQuoted },
        ])
      : [];
  });
  return [...times, ...values];
}

function shapeOfWord(typed: string): Literal | undefined {
  // People write "50x" for any server error.
  if (/^[1-5]/.test(typed))
    return {
      shape: 'status',
      value: /^\d[1-9]/.test(typed) ? `${typed.slice(0, 2)}x` : `${typed.charAt(0)}xx`,
      isQuoted: false,
    };
  return /[_-]\w/.test(typed) && !/-(?:to|of|by|in|on|or|and|the)-|^(?:un|not|self|read|multi|re)-/i.test(typed)
    ? { shape: 'name', value: typed, isQuoted: false }
    : undefined;
}

const SCALES: Record<string, number> = {
  백: 1e2,
  k: 1e3,
  thousand: 1e3,
  천: 1e3,
  만: 1e4,
  십만: 1e5,
  m: 1e6,
  million: 1e6,
  백만: 1e6,
  천만: 1e7,
  억: 1e8,
  billion: 1e9,
};
const UNITS: [spellings: string, unit: Unit, factor: number][] = [
  ['%|percent|pct|퍼센트|프로|퍼', 'percent', 1],
  ['ms|milliseconds?|밀리초', 'ms', 1],
  ['s|secs?|seconds?|초', 'seconds', 1],
  ['b|bytes?|바이트', 'bytes', 1],
  ['kb|킬로바이트', 'bytes', 1e3],
  ['mb|메가(?:바이트)?', 'bytes', 1e6],
  ['gb|gigs?|기가(?:바이트)?', 'bytes', 1e9],
  ['tb|테라(?:바이트)?', 'bytes', 1e12],
];
const QUANTITY = new RegExp(
  String.raw`([\d,.]*\d)(?:( ?(?:thousand|million|billion)|[십백천]만|[백천만억]|[km](?![a-z])))?` +
    `(?: ?(?:(개|건|번|회|곳|군데|위|명|times)|${UNITS.map(([spellings]) => `(${spellings})`).join('|')})(?![a-z]))?`,
  'iy',
);
/** The codes that people name with no word such as "status". Any other bare number is more likely something else. */
const STATUS = /^(?:101|20[0-6]|30[1-478]|4(?:0\d|1[0-8]|2[1-69]|31|44|51|99)|5(?:0[0-8]|1[01]|2[0-7]|30))$/;

/** Returns each reading of the number at `start`, with its length: bare, and with its unit if it has one. */
function quantities(text: string, start: number): [length: number, senses: Sense[]][] {
  const digits = /^(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+(?:\.\d+)?)/.exec(text.slice(start, start + 30))?.[0] ?? '';
  const number = Number(digits.replaceAll(',', ''));
  const status: Sense[] = STATUS.test(digits) ? [{ kind: 'literal', shape: 'status', values: [digits] }] : [];
  const bare: [number, Sense[]] = [digits.length, [{ kind: 'number', values: [number] }, ...status]];

  QUANTITY.lastIndex = start;
  const [whole = '', matched, scale, counter, ...units] = QUANTITY.exec(text) ?? [];
  if (matched !== digits || whole === digits) return [bare];
  const [, unit, factor = 1] = UNITS[units.findIndex(Boolean)] ?? [];
  const value = number * factor * (SCALES[scale?.trim().toLowerCase() ?? ''] ?? 1);
  // "404s" and "404만" (only 404) are about the status.
  const alsoStatus = /^\d+(?:s|만)$/.test(whole) ? status : [];
  return [
    bare,
    [whole.length, [{ kind: 'number', values: [value], unit, isCount: counter !== undefined }, ...alsoStatus]],
  ];
}
