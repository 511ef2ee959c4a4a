// Reads a zone's records as a plan's earlier steps leave them, applies an edit, and checks the result.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { clip } from '#libs/base';
import { defined, type Fields } from '../../../catalog/actions/definition.ts';
import { createRecord, updateRecord } from '../../../catalog/actions/dns.ts';
import { setCustomDomain } from '../../../catalog/actions/r2.ts';
import {
  AUTOMATIC_TTL,
  compact,
  excludes,
  isPrivate,
  NewRecord,
  recordValue,
  type DnsRecord,
} from '../../../catalog/actions/record.ts';
import { Id } from '../../../catalog/names.ts';
import { MASK } from '../../../catalog/mask.ts';
import { maskSecrets } from '../../../read/http/mask.ts';
import { isBelowEnterprise, type LiveState, type ZoneFacts } from '../../live-state.ts';
import { impossibleChange, type EarlierSteps, type Resource } from '../../procedure.ts';

/** How much of a record's value a warning quotes, with its ellipsis, and how many records it names. */
const MAX_VALUE_LENGTH = 61;
const MAX_LISTED = 8;

const Json = z.record(z.string(), z.unknown());
const maybe = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  schema.nullish().transform((value) => value ?? undefined);

export const RecordRow = z.looseObject({
  id: Id,
  type: z.string(),
  name: z.string().toLowerCase(),
  content: maybe(z.string()),
  data: maybe(Json),
  priority: maybe(z.number()),
  ttl: maybe(z.number()),
  proxied: maybe(z.boolean()),
  private_routing: maybe(z.boolean()),
  comment: maybe(z.string()),
  tags: maybe(z.array(z.string())),
  settings: maybe(Json),
  meta: maybe(Json),
  created_on: maybe(z.string()),
  modified_on: maybe(z.string()),
});
export type RecordRow = z.infer<typeof RecordRow>;

/** A record that exists already, or that an earlier step of the plan adds. */
export type Neighbour = DnsRecord & { row?: RecordRow };

export interface RecordChange {
  /** The record before the edit. Absent when the record is being added. */
  before?: DnsRecord;
  after: DnsRecord;
  /** The other records with the same name. */
  others: DnsRecord[];
}

export const isSameRecord = (one: DnsRecord, other: DnsRecord): boolean =>
  one.name === other.name && one.type === other.type && recordValue(one) === recordValue(other);

export const withDefaults = (record: DnsRecord): DnsRecord =>
  compact({ ttl: AUTOMATIC_TTL, proxied: false, ...record });

export function recordState(record: DnsRecord): Fields {
  return defined({ ...compact(record), content: recordValue(record), data: undefined });
}

export function recordResource(zoneId: string, row: RecordRow): Resource {
  const path = `/zones/${zoneId}/dns_records/${row.id}`;
  return { path, state: recordState(row), createdAt: row.created_on, writtenAt: row.modified_on, result: row };
}

/** Selects some of a zone's records. `query` filters Cloudflare's records, and `has` tests planned records likewise. */
export interface Selection {
  query: Record<string, string>;
  has: (record: DnsRecord) => boolean;
}

type Lister = Pick<LiveState, 'list' | 'allRecords'>;

export const named = (name: string): Selection => ({ query: { 'name.exact': name }, has: (one) => one.name === name });

const parsedListings = new WeakMap<unknown[], RecordRow[]>();

/** Parses a listing once, however many steps share it. */
function parseListing(listing: unknown[]): RecordRow[] {
  const rows = parsedListings.get(listing) ?? z.array(RecordRow).parse(listing);
  parsedListings.set(listing, rows);
  return rows;
}

export async function readRows(live: Lister, zoneId: string, { query, has }: Selection): Promise<RecordRow[]> {
  const all = await live.allRecords(zoneId);
  if (all) return parseListing(all).filter(has);
  const rows = await live.list(`/zones/${zoneId}/dns_records`, { query });
  return z.array(RecordRow).parse(rows).filter(has);
}

/** The records as they are once the earlier steps have been applied. */
export async function readRecords(
  live: Lister,
  zoneId: string,
  selection: Selection,
  earlier: EarlierSteps,
): Promise<Neighbour[]> {
  const rows = await readRows(live, zoneId, selection);
  const records: Neighbour[] = rows.map((row) => ({ ...afterEdits(row, earlier), row }));
  const added = [
    ...earlier(createRecord),
    ...earlier(setCustomDomain).map((step) => ({ ...step, record: bucketRecord(step.domain) })),
  ];
  for (const { record } of added.filter((step) => step.zoneId === zoneId && selection.has(step.record))) {
    if (!records.some((other) => isSameRecord(other, record))) records.push(withDefaults(record));
  }
  return records;
}

/** The record that R2 keeps for a custom domain. */
function bucketRecord(name: string): DnsRecord {
  return { type: 'CNAME', name, content: 'public.r2.dev', proxied: true };
}

export function afterEdits(row: RecordRow, earlier: EarlierSteps): DnsRecord {
  const edits = earlier(updateRecord).filter(({ recordId }) => recordId === row.id);
  return edits.reduce((record, { changes }) => edited(record, changes), compact(row));
}

export function edited(record: DnsRecord, changes: Partial<DnsRecord>): DnsRecord {
  if ((changes.type ?? record.type) !== record.type || (changes.name ?? record.name) !== record.name) {
    throw impossibleChange(
      `The name and type of the ${record.type} record ${record.name} cannot be changed. Add a new record instead.`,
      `${record.name} ${record.type} 레코드의 이름과 타입은 바꿀 수 없습니다. 새 레코드를 추가해 주세요.`,
    );
  }
  const { content, data, priority } = changes;
  const parts = record.data && content === undefined ? { ...record.data, ...defined({ priority }) } : undefined;
  const merged = NewRecord.safeParse(
    defined({
      ...record,
      ...changes,
      comment: editedComment(record, changes),
      data: data ? { ...record.data, ...data } : parts,
      // Content in zone-file form includes its own priority, so the old priority is dropped.
      priority: priority ?? (/^\s*\d+\s/.test(content ?? '') ? undefined : record.priority),
      settings: { ...record.settings, ...changes.settings },
    }),
  );
  if (!merged.success) {
    const faults = z.prettifyError(merged.error);
    throw impossibleChange(
      `${record.name} cannot be changed like that:\n${faults}`,
      `${record.name} 레코드에 쓸 수 없는 값입니다:\n${faults}`,
    );
  }
  if (merged.data.proxied && (changes.ttl ?? AUTOMATIC_TTL) !== AUTOMATIC_TTL) {
    throw impossibleChange(
      `${record.name} is proxied, so its TTL is always automatic.`,
      `${record.name} 레코드는 프록시를 사용하므로 TTL이 항상 자동입니다.`,
    );
  }
  return merged.data;
}

/**
 * Returns the comment to store after an edit. A program reads comments with their secrets masked. If it sends the
 * masked text back unchanged, the real comment is kept.
 */
function editedComment({ name, comment }: DnsRecord, changes: Partial<DnsRecord>): DnsRecord['comment'] {
  const asked = changes.comment;
  if (!('comment' in changes) || isDeepStrictEqual(maskSecrets({ comment }), { comment: asked })) return comment;
  if (!asked?.includes(MASK)) return asked;
  throw impossibleChange(
    `The comment of ${name} holds a secret that opsgate shows as ${MASK}, and writing that would destroy it. Edit it in the Cloudflare dashboard.`,
    `${name} 레코드의 코멘트에 ${MASK} 표시로 가려진 비밀 값이 있어, 그대로 쓰면 원래 값이 사라집니다. Cloudflare 대시보드에서 수정해 주세요.`,
  );
}

/** Throws if Cloudflare would certainly refuse the record. */
export function checkRecord(record: DnsRecord, others: DnsRecord[], zone: ZoneFacts): void {
  const { type, name, content = '', ttl = AUTOMATIC_TTL } = record;
  const clash = others.find((other) => isSameRecord(other, record) || excludes(other, record, zone.name));
  if (clash) {
    throw impossibleChange(
      `${name} already has the record ${recordLine(clash)}, and Cloudflare allows no such ${type} record beside it. Use another name, or change the existing record.`,
      `${name}에 이미 ${recordLine(clash)} 레코드가 있어 이 ${type} 레코드를 함께 둘 수 없습니다. 다른 이름을 쓰거나 기존 레코드를 변경해 주세요.`,
    );
  }
  if (type === 'CNAME' && content === name) {
    throw impossibleChange(`${name} cannot be a CNAME of itself.`, `${name} CNAME은 자기 자신을 가리킬 수 없습니다.`);
  }
  if (ttl !== AUTOMATIC_TTL && ttl < 60 && isBelowEnterprise(zone)) {
    throw impossibleChange(
      'A TTL under 60 seconds needs the Enterprise plan.',
      '60초 미만의 TTL은 Enterprise 플랜에서만 쓸 수 있습니다.',
    );
  }
  if (zone.plan === 'free' && (record.tags || (record.comment?.length ?? 0) > 100)) {
    throw impossibleChange(
      'On the Free plan a record takes no tags, and a comment of at most 100 characters.',
      'Free 플랜에서는 레코드에 태그를 붙일 수 없고 코멘트는 100자까지만 쓸 수 있습니다.',
    );
  }
  if (record.proxied && !record.private_routing && isPrivate(record)) {
    throw impossibleChange(
      `Cloudflare cannot proxy to the private address ${content}. Make the record DNS only, or set private_routing if the account has a private network.`,
      `사설 주소(${content})로는 프록시할 수 없습니다. DNS 전용 레코드로 요청하거나, 계정에 사설 네트워크가 있으면 private_routing을 설정해 주세요.`,
    );
  }
}

export function recordLine(record: DnsRecord): string {
  return `${record.type} ${clip(recordValue(record), MAX_VALUE_LENGTH)}`;
}

/**
 * Joins lines into a short list. They are sorted, so the card is the same whether Cloudflare or the plan ordered them.
 */
export function shortList(lines: string[]): string {
  const more = lines.length > MAX_LISTED ? ` (+${lines.length - MAX_LISTED})` : '';
  return lines.toSorted().slice(0, MAX_LISTED).join(', ') + more;
}
