import { secretsLike } from './credential.ts';
import { collect, type Detector, type Span } from './finding.ts';
import { ISSUED, REMOVED } from '../../tokens.ts';

/** The names that passwords go by. Any value under such a name is a secret, even a short number or a plain word. */
const PASSWORD = String.raw`pass(?:words?|wd|phrase|code)|pwd|pw(?<![a-z]pw)|pass(?<=(?:[_-]|require)pass)|cv[vc]2?|otp(?<![a-z]otp)|비밀 ?번호|비번|패스워드|암호`;
const KEY_KINDS = 'api|access|secret|private|auth|signing|encryption|master|license|account|admin|service';
const KEY = String.raw`token|secrets?|credentials?|authorization|(?:${KEY_KINDS})[ _-]?keys?|pass(?<![a-z]pass)|jsessionid|phpsessid|sig(?:nature)?(?<=[?&-]sig(?:nature)?)|토큰|시크릿|(?:api|비밀|인증|액세스|시크릿|개인) ?키`;
/** A suffix that tells several secrets apart: `DB_PASSWORD_PROD`, `api_key_2`. */
const VARIANT = String.raw`(?:[_-](?:prod(?:uction)?|stag(?:e|ing)|dev|test|live|old|new|current|previous|primary|secondary|backup|v?\d\d?))?`;
/**
 * The name of a secret. It must end in a word of PASSWORD or KEY, or in a listed suffix after that word. So `tokens`,
 * `token_count` and `password_changed_at` do not name a secret.
 */
const NAME = `(?:(${PASSWORD})|${KEY})(?:[ _-]?(?:hash|digest|value|base|confirm(?:ation)?|값))?${VARIANT}`;

const SECRET_NAME = new RegExp(`(?:${NAME}|cookies?|^auth)$`, 'i');

/**
 * Says which kind of secret a JSON key names, if any. The kinds differ for numbers: a number under a name of the kind
 * `key` is a count, but a number under a `password` is the password.
 */
export function classifySecretName(name: string): 'password' | 'key' | undefined {
  const match = SECRET_NAME.exec(name);
  if (!match) return undefined;
  return match[1] ? 'password' : 'key';
}

/**
 * The ways to join a secret's name to its value. ASSIGNS covers `name=…`, `"name": …`, `"name", "value": …` and
 * `<name>…`. SAYS covers "name is …" in English and Korean.
 */
const ASSIGNS = String.raw`["'\]*]{0,2}[ \t]{0,64}(?::=|=>|:(?!:)(?:\*{1,2}(?= )|\r?\n(?=[ \t]{0,40}[^\s:]{1,128}[ \t\r]{0,8}(?:\n|$)))?|=(?!=))|",\s{0,40}"value":|>(?=[^<>\n]{1,256}</)`;
const SAYS = String.raw`(?:(?: (?:for|of) \S{1,40})? (?:is|was)| to|[은는이가을를]):? | for \S{1,40}: |[은는]| `;
const INTRODUCTION = new RegExp(String.raw`${NAME}(?:(${ASSIGNS})|(${SAYS}))[ \t]{0,64}`, 'gi');

const SCHEME = /(?:bearer|basic|token|digest|negotiate|apikey|bot) +/iy;
/** A quoted value. It runs to the closing quotation mark, or to the end of the line if there is none. */
const QUOTED = /\[?(?:"[^\n]*?(?<!\\)(?:\\\\)*(?=")|"[^\n]*|'[^'\n]*|`[^`\n]*|[“‘][^”’\n]*)/y;
/**
 * An unquoted value. It ends at a space, a closing mark, attached Hangul, or punctuation that starts the next field.
 */
const BARE =
  /[가-힣][^\s"]*|(?!\\"|[[{]\s{0,40}(?:\\?"|[[\]{}\n]))[^\s"].*?(?=['`)}]{0,8}(?:[\s가-힣]|\\?"|$|<\/|[&,;](?:[\s"]|$|[\w.-]{1,40}[=:])))/y;

const ALREADY_HIDDEN = new RegExp(String.raw`^(?:\[SECRET\]|${ISSUED}|\*+)[.,;]?$`);
/** Words that describe a secret but stand where its value could be, as in "password: expired". */
const REMARK =
  /^(?:true|false|null|none|nil|undefined|string|yes|no|not|an?|the|too|still|now|in|for|being|ok|set|empty|wrong|weak|bad|(?:in)?(?:valid|correct)|missing|unknown|reset|expired|required|failed|denied|changed|revoked|rejected|rotated)[.,;:!?)]?$/i;
/**
 * A value longer than this cannot be a word, so it is removed as a secret. That also keeps it from being read twice.
 */
const MAX_WORD_CHARACTERS = 100;
const KEY_LIKE = /^(?=.*\d)(?=.*[a-z])[\w+/=~-]{8,}\.?$/i;
const COUNT = /^[\d,.]{1,11}[km]?$/i;

const OTHER_FORMS = [
  /\bcookie["']?: ?["']?(?=[\w.-]{1,64}=)([^\n"']+)/dgi,
  /\bidentified by ['"]([^\n"']+)/dgi,
  / (?:-u|--user)[ =]["']?[\w.@-]{1,128}:(?!\d+\s)([^\s"']+)/dg,
  /@tcp\((?<=:((?:[^\s:(]|(?<!@tcp)\(){1,128})@tcp\()/dg,
];

interface Value extends Span {
  text: string;
  quoted: boolean;
}

/** Returns where a sticky pattern's match ends when it starts at `from`, or undefined if it does not match there. */
function stickyEnd(pattern: RegExp, text: string, from: number): number | undefined {
  pattern.lastIndex = from;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function readValue(text: string, after: number): Value | undefined {
  const from = stickyEnd(SCHEME, text, after) ?? after;
  const closing = stickyEnd(QUOTED, text, from);
  const end = closing ?? stickyEnd(BARE, text, from);
  if (end === undefined) return undefined;
  const quoted = closing !== undefined;
  const start = quoted ? from + (text[from] === '[' ? 2 : 1) : from;
  return { start, end, text: text.slice(start, end), quoted };
}

/**
 * Whether the value after a secret's name is really a secret. The less the wording looks like an assignment, the more
 * the value has to look like a secret.
 */
function looksSecret({ 1: password, 2: assigns, 3: says, index, input }: RegExpExecArray, value: Value): boolean {
  const { text, quoted } = value;
  if (text.length > MAX_WORD_CHARACTERS) return true;
  if (quoted) return Boolean(assigns ?? password) || KEY_LIKE.test(text);
  if (/^[가-힣]/.test(text)) return Boolean(assigns && password);
  if (assigns || input.startsWith('--', index - 2)) return true;
  if (!password) return text.length >= 8 && KEY_LIKE.test(text);
  if (text.length < 4) return false;
  // "The password is swordfish", but not "the password is stored" or "password policy".
  return (says !== ' ' && says !== ' to ' && !/(?:ed|ing)\W?$/.test(text)) || /[\d!@#$%^&*]/.test(text);
}

function isHarmless({ 1: password }: RegExpExecArray, { text, quoted }: Value): boolean {
  return text === '' || (!quoted && REMARK.test(text)) || ALREADY_HIDDEN.test(text) || (!password && COUNT.test(text));
}

function findIntroduced(text: string): Span[] {
  return collect(INTRODUCTION, text, (match) => {
    if (text.startsWith(REMOVED, match.index - 1)) return undefined;
    const value = readValue(text, INTRODUCTION.lastIndex);
    if (!value || !looksSecret(match, value) || isHarmless(match, value)) return undefined;
    INTRODUCTION.lastIndex = value.end;
    return value;
  });
}

/** The detectors for secrets that can be recognized only by the words before them. */
export const NAMED_SECRETS: Detector<Span>[] = [findIntroduced, ...OTHER_FORMS.map(secretsLike)];
