// Schemas that clean up and check values as people paste them: with quotes, as links, or into the wrong field.
import { z } from 'zod';
import { Policy } from '#libs/config';
import type { Variable } from './flags.ts';

const MAX_CHARS = 8_000;

/** Matches the extra text in front of a value that was copied from a page, a shell or a curl command. */
const WRAPPING = /^(?:[\s"'`“”‘’]|(?:export +)?[A-Z]+_[A-Z_]+ *=|[Aa]uthorization:|(?:[Bb]earer|BEARER)\s)+/;
const TRAILING = /(?<![\s"'`“”‘’,;])[\s"'`“”‘’,;]+$/;

const unwrap = (text: string): string =>
  text
    .replaceAll(/\p{Cf}/gu, '')
    .replace(WRAPPING, '')
    .replace(TRAILING, '');

/** A pasted value. No error message quotes it, since any value may be a secret that was pasted in the wrong place. */
const Pasted = z
  .string()
  .max(MAX_CHARS, { error: `is over ${MAX_CHARS} characters`, abort: true })
  .transform(unwrap);
const Word = z
  .string()
  .min(1, { error: 'is empty', abort: true })
  .refine((text) => !/…|\.{3}|\*{3}|•/.test(text), {
    error: 'is shortened or masked. Copy the whole value',
    abort: true,
  })
  .regex(/^[!#-&(-~]+$/, {
    error: 'has a space, a quote or an unusual character in it. Paste the value alone',
    abort: true,
  });

const TOKENS: { shape: RegExp; kind: string; belongsIn: Variable[] }[] = [
  { shape: /^xoxb-/, kind: "Slack's bot token (xoxb-…)", belongsIn: ['SLACK_BOT_TOKEN'] },
  { shape: /^xapp-/, kind: "Slack's app-level token (xapp-…)", belongsIn: ['SLACK_APP_TOKEN'] },
  { shape: /^xox[a-z][-.]/, kind: 'another kind of Slack token', belongsIn: [] },
  {
    shape: /^cf[ua]t_/,
    kind: 'a Cloudflare token',
    belongsIn: ['CLOUDFLARE_READ_TOKEN', 'CLOUDFLARE_WRITE_TOKEN', 'LLM_API_KEY'],
  },
  { shape: /^sk-/, kind: "a model provider's key", belongsIn: ['LLM_API_KEY'] },
];

const CloudflareToken = z
  .string()
  .refine(
    (token) => !/^(cfk_|[\da-f]{37}$)/.test(token),
    'is the Global API Key, which can do anything. Create an API token',
  )
  .refine((token) => !/^[\da-f]{32}$/.test(token), 'is the id of an account, zone or token. Paste the token itself');
const Address = z.url({ protocol: /^https?$/, error: 'must be an address that starts with https:// or http://' });

const FORMS: Record<Variable, z.ZodType<string, string>> = {
  SLACK_BOT_TOKEN: z.string().startsWith('xoxb-', 'must be the Bot User OAuth Token, xoxb-…'),
  SLACK_APP_TOKEN: z.string().startsWith('xapp-', 'must be an app-level token, xapp-…'),
  SLACK_SIGNING_SECRET: z.string(),
  SLACK_API_URL: Address,
  CLOUDFLARE_READ_TOKEN: CloudflareToken,
  CLOUDFLARE_WRITE_TOKEN: CloudflareToken,
  CLOUDFLARE_ACCOUNT_ID: z
    .string()
    .transform((text) => (/dash\.cloudflare\.com\/([^/?#]+)/.exec(text)?.[1] ?? text).toLowerCase())
    .pipe(z.string().regex(/^[\da-f]{32}$/, "must be the account's 32-character id, or its dashboard's address")),
  CLOUDFLARE_BASE_URL: Address,
  LLM_BASE_URL: Address,
  LLM_API_KEY: z.string(),
  LLM_MODEL: z.string(),
};

export function variableSchema(name: Variable): z.ZodType<string, string> {
  const placed = Word.superRefine((value, context) => {
    const token = TOKENS.find(({ shape }) => shape.test(value));
    if (!token || token.belongsIn.includes(name)) return;
    const [variable] = token.belongsIn;
    context.addIssue(`holds ${token.kind}${variable ? `, which belongs in ${variable}. Are they swapped?` : ''}`);
  });
  return Pasted.pipe(placed).pipe(FORMS[name]);
}

/**
 * A schema for a list of Slack ids, links and mentions, separated by commas or spaces. A link may name a workspace and
 * a channel before the id.
 */
function ids(
  list: z.ZodType<string[], string[] | undefined>,
  initials: string,
  message: string,
): z.ZodType<string[], string> {
  const inLink = new RegExp(`(?:[/=]|<[#@]|\\^)([${initials}][A-Z\\d]{2,})(?![\\w-])`);
  return Pasted.transform((text) =>
    text
      .replaceAll(/\|[^<>]*>/g, '>')
      .split(/[\s,;]+/)
      .map(unwrap)
      .filter(Boolean),
  )
    .transform((words) => list.safeParse(words.map((word) => inLink.exec(word)?.[1] ?? word)).data)
    .pipe(z.array(z.string(), message).min(1, 'is empty'));
}

const slack = Policy.shape.slack.unwrap().shape;
export const Channels = ids(
  slack.channels,
  'CG',
  'must be channel links or ids such as C0123ABCD, not names. Right-click a channel and copy its link',
);
export const Channel = Channels.refine(({ length }) => length === 1, 'must be one channel').transform(([id]) => id);
export const People = ids(
  slack.users,
  'UWS',
  'must be member ids such as U0123ABCD, not names. Use "Copy member ID" in the menu of a profile',
);

export const Timezone = Pasted.refine(
  (zone) => Policy.shape.timezone.safeParse(zone).success,
  'must be an IANA time zone such as Asia/Seoul',
);
export const ZoneName = Pasted.transform(
  (text) => URL.parse(text.includes('://') ? text : `https://${text}`)?.hostname,
).pipe(z.string('must be a zone name such as example.com').includes('.', 'must be a zone name such as example.com'));
