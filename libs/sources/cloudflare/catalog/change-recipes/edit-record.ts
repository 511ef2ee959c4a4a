// Edits the records of one name. It asks back whenever the words could mean more than one record.
import { isIPv4, isIPv6 } from 'node:net';
import { z } from 'zod';
import { clip, type OpsError } from '#libs/base';
import { defined } from '../actions/definition.ts';
import { ADDRESS_TYPES, AUTOMATIC_TTL, RecordType, Ttl } from '../actions/record.ts';
import { displayValue } from '../forms/resources/fetch/records.ts';
import { listed } from '../kit/wording.ts';
import { DnsName } from '../names.ts';
import { askBack, changeRecipe, type Planner } from './define.ts';
import { findRecords, hasContent, type FoundRecord } from './records.ts';

const Edit = z
  .strictObject({
    name: DnsName,
    type: RecordType.optional(),
    /** The content that the record has now, if the asker said it. */
    from: z.string().min(1).optional(),
    content: z.string().min(1).optional(),
    ttl: Ttl.optional(),
    proxied: z.boolean().optional(),
  })
  .refine(({ content, ttl, proxied }) => (content ?? ttl ?? proxied) !== undefined, 'Say what should change');
type Edit = z.infer<typeof Edit>;

export const editRecord = changeRecipe({
  name: 'dns.update',
  example: { en: 'point api.example.com at 203.0.113.80', ko: 'api.example.com을 203.0.113.80으로 바꿔줘' },
  params: Edit,
  async plan(planner, edit) {
    const { name, content, ttl, proxied } = edit;
    const there = await findRecords(planner, await planner.zone(name), { 'name.exact': name });
    const meant = meantRecords(edit, there);
    if (ttl !== undefined && ttl !== AUTOMATIC_TTL && meant.some((record) => proxied ?? record.proxied)) {
      throw askBack(
        `A proxied record always has an automatic TTL. To give ${name} a TTL of ${ttl}, ask for it to be DNS only too.`,
        `프록시를 쓰는 레코드는 TTL이 항상 자동입니다. ${name} 레코드의 TTL을 ${ttl}초로 하려면 DNS 전용으로 바꾸는 것도 함께 요청해 주세요.`,
      );
    }
    if (content !== undefined) noteOtherAddresses(planner, meant, there);
    return Promise.all(meant.map(({ path }) => planner.patch(path, defined({ content, ttl, proxied }))));
  },
});

/** A new content goes to one record. A TTL or the proxy goes to all of one type, or to all that give the name's address. */
function meantRecords(edit: Edit, there: FoundRecord[]): FoundRecord[] {
  const { name, from, content } = edit;
  const types = impliedTypes(edit);
  const meant = there.filter(
    (record) =>
      (!types || types.includes(record.type)) &&
      (from === undefined ? servesSameEnd(record, content) : hasContent(record, from)),
  );
  const [first] = meant;
  if (!first) throw noSuchRecord(edit, there);
  const isOneKind = meant.every(({ type }) => type === first.type) || meant.every(isAddress);
  if (content === undefined ? isOneKind : meant.length === 1) return meant;
  const { en, ko } = described(meant);
  throw askBack(
    `${name} has several such records: ${en}. Ask again with the type and the present value of the one that you mean.`,
    `${name} 이름에 해당하는 레코드가 여러 개입니다: ${ko}. 바꿀 레코드의 타입과 현재 값을 넣어 다시 요청해 주세요.`,
  );
}

/** A name's TXT records each have a purpose, which their start names. A new token must not replace an SPF policy. */
function servesSameEnd({ type, content: present }: FoundRecord, content: string | undefined): boolean {
  const purposeOf = (text: string): string | undefined => /^"?(v=\w+|[\w-]+(?==[^=]))/i.exec(text)?.[1]?.toLowerCase();
  return type !== 'TXT' || content === undefined || purposeOf(present) === purposeOf(content);
}

/** "Point it at" is about a name's address, and never about its MX or TXT records. */
function impliedTypes({ type, from, content, proxied }: Edit): string[] | undefined {
  if (type) return [type];
  if (content === undefined) return proxied === undefined ? undefined : ADDRESS_TYPES;
  if (isIPv4(content)) return ['A'];
  if (isIPv6(content)) return ['AAAA'];
  return from === undefined ? ['CNAME'] : undefined;
}

function noSuchRecord({ name }: Edit, there: FoundRecord[]): OpsError {
  if (there.length === 0) {
    return askBack(
      `${name} has no record to change. Check the name, or ask me to add a record.`,
      `${name} 이름에는 바꿀 레코드가 없습니다. 이름을 확인하거나 레코드 추가를 요청해 주세요.`,
    );
  }
  const { en, ko } = described(there);
  return askBack(
    `No record of ${name} fits that. It has: ${en}. Name the value to replace, or ask me to add a record. Only the Cloudflare dashboard can change a record's type.`,
    `${name} 이름에 그에 맞는 레코드가 없습니다. 현재 레코드: ${ko}. 바꿀 값을 지정하거나 레코드 추가를 요청해 주세요. 레코드의 타입은 Cloudflare 대시보드에서만 바꿀 수 있습니다.`,
  );
}

/** Someone who repoints a name expects all of its visitors to move. */
function noteOtherAddresses({ api }: Planner, meant: FoundRecord[], there: FoundRecord[]): void {
  const others = there.filter((record) => isAddress(record) && !meant.includes(record));
  if (others.length === 0 || !meant.some(isAddress)) return;
  const { en, ko } = described(others);
  api.run.notice(
    {
      en: `The name's other addresses stay as they are, and still get traffic: ${en}.`,
      ko: `이 이름의 다른 주소는 그대로 남아 계속 트래픽을 받습니다: ${ko}`,
    },
    'first',
  );
}

const isAddress = ({ type }: FoundRecord): boolean => ADDRESS_TYPES.includes(type);

const described = (records: FoundRecord[]): ReturnType<typeof listed> =>
  listed(records.map((record) => `${record.type} ${clip(displayValue(record), 80)}`));
