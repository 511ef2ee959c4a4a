// A bulletin is a message that opsgate posts unasked. This file says what one holds, as it is given and as it is kept.
import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Language, Phrase } from '#libs/base';
import {
  formatCount,
  isSharedPlace,
  Place,
  Reply,
  replyTo,
  sourcesUsed,
  type Answer,
  type Link,
  type Request,
} from '#libs/messages';

const MAX_ROWS = 500;
const MAX_FILE_CHARS = 200_000;

const SHORTENED: Phrase = {
  en: `A bulletin keeps ${formatCount(MAX_ROWS)} rows of a table, and no large file. Ask the question for all of it.`,
  ko: `게시물에는 표마다 ${formatCount(MAX_ROWS)}행까지만 보관하며 큰 파일은 보관하지 않습니다. 전체 내용은 직접 질문해 확인하세요.`,
};

/** A click is given to the handler of `action`. `value` stays with the bulletin, so a click cannot alter it. */
const BulletinButton = z.object({ label: z.string(), action: z.string(), value: z.string() });
export type BulletinButton = z.infer<typeof BulletinButton>;

export interface Bulletin {
  /** The same id is the same message. Its first edition settles its `place` and `under`. */
  id: string;
  /** A higher edition replaces the message, and any other is ignored. */
  edition: number;
  place: Place;
  /** The id of the bulletin in whose thread this one goes. */
  under?: string | undefined;
  kind: 'watch' | 'alert';
  /** How it is marked in the inbox: something is wrong, it is over, or neither. */
  tone?: KeptBulletin['tone'];
  at: string;
  language: Language;
  timezone: string;
  /** The sources whose data it holds, besides those that its reply used. */
  sources: string[];
  /** Plain text, like every answer. With a `replyId`, it is shown in place of that reply's answer. */
  answer?: Answer | undefined;
  /** The reply to an unattended request for the same place. It brings its evidence, drill-downs and offers. */
  replyId?: string | undefined;
  links?: Link[] | undefined;
  /** Slack ids of members and user groups. No text can mention anyone. */
  mention?: string[] | undefined;
  buttons?: BulletinButton[] | undefined;
}

export const KeptBulletin = z.object({
  version: z.literal(1),
  /** The digest of the id that it was given, which may hold an alert's labels. */
  id: z.string(),
  edition: z.int(),
  place: Place,
  under: z.string().optional(),
  kind: z.enum(['watch', 'alert']),
  tone: z.enum(['trouble', 'over', 'news']),
  at: z.iso.datetime(),
  sources: z.array(z.string()),
  /** What it shows, as a reply, which every interface can draw. Its request is for display only. */
  shown: Reply,
  mention: z.array(z.string().regex(/^[UWS][A-Z\d]+$/)),
  buttons: z.array(BulletinButton),
});
export type KeptBulletin = z.infer<typeof KeptBulletin>;

export const keptId = (id: string): string => `bulletin-${hash('sha256', id).slice(0, 32)}`;
export const isBulletinId = (id: string): boolean => /^bulletin-[\da-f]{32}$/.test(id);

/** Puts a line such as "Over 2% since 03:12" in front of an answer. */
export function withLead(lead: string, answer: Answer): Answer {
  return { ...answer, headline: lead, paragraphs: [answer.headline, ...(answer.paragraphs ?? [])] };
}

export function toKept(bulletin: Bulletin, reply: Reply | undefined): KeptBulletin {
  const { edition, place, under, kind, tone = 'news', mention = [], buttons = [], links = [] } = bulletin;
  const [id, at] = [keptId(bulletin.id), new Date(bulletin.at).toISOString()];
  const base = reply ?? replyTo(displayRequest(id, at, bulletin), { status: 'answered', answer: { headline: '' } });
  const { data: _data, triage: _triage, ...whole } = base;
  const evidence = { ...base.evidence, links: [...links, ...(base.evidence.links ?? [])] };
  const answer = bulletin.answer ?? base.answer;
  // A follow-up can name one of the rows, so they must be those that are shown. In a place with one reader they may
  // hold personal data as it is, which a turn must not carry to a model.
  const rows = isSharedPlace(place) && isDeepStrictEqual(answer.tables, base.answer.tables) ? base.rows : undefined;
  return KeptBulletin.parse({
    version: 1,
    id,
    edition,
    place,
    under: under && keptId(under),
    kind,
    tone,
    at,
    sources: [...new Set([...bulletin.sources, ...sourcesUsed(base)])],
    shown: shortened({ ...whole, sequence: edition, answer, rows, evidence }),
    mention,
    buttons,
  });
}

function displayRequest(id: string, asOf: string, { kind, place, language, timezone }: Bulletin): Request {
  const asker = { id: kind, sources: [], person: kind, memberships: [] };
  const origin = { surface: kind, of: id, place };
  return { id, asOf, asker, origin, conversation: id, language, timezone, input: { text: '' }, signature: '' };
}

function shortened(reply: Reply): Reply {
  const { exported: _exported, ...answer } = reply.answer;
  const { evidence, request } = reply;
  const isFileLarge = (answer.file?.content.length ?? 0) > MAX_FILE_CHARS;
  if (!isFileLarge && !answer.tables?.some(({ rows }) => rows.length > MAX_ROWS)) return { ...reply, answer };
  const tables = answer.tables?.map((table) => ({ ...table, rows: table.rows.slice(0, MAX_ROWS) }));
  return {
    ...reply,
    answer: { ...answer, tables, file: isFileLarge ? undefined : answer.file },
    evidence: { ...evidence, complete: false, notices: [...evidence.notices, SHORTENED[request.language]] },
  };
}
