// Adds or edits a DNS record. The other files in this folder work out the warnings for the approval card.
import { isDeepStrictEqual } from 'node:util';
import type { Fields } from '../../../catalog/actions/definition.ts';
import { createRecord, updateRecord } from '../../../catalog/actions/dns.ts';
import { AUTOMATIC_TTL, compact, type DnsRecord } from '../../../catalog/actions/record.ts';
import { MASK } from '../../../catalog/mask.ts';
import { maskSecrets } from '../../../read/http/mask.ts';
import { requireWithin, type LiveState } from '../../live-state.ts';
import { defineProcedure, impossibleChange, type Resource, type Warning, type Write } from '../../procedure.ts';
import { undoWarnings } from './proxying.ts';
import { recordWarnings } from './record-warnings.ts';
import {
  afterEdits,
  checkRecord,
  edited,
  isSameRecord,
  named,
  readRecords,
  readRows,
  recordResource,
  RecordRow,
  recordState,
  withDefaults,
} from './records.ts';

const fromReply = (result: unknown, { zoneId }: { zoneId: string }): Resource =>
  recordResource(zoneId, RecordRow.parse(result));

async function rowAt(live: LiveState, path: string): Promise<RecordRow | undefined> {
  return RecordRow.optional().parse(await live.get(path));
}

export const addRecord = defineProcedure({
  action: createRecord,
  async examine(live, { zoneId, record }, earlier) {
    const { type, name } = record;
    const zone = await live.zone(zoneId);
    requireWithin(name, zone);
    const heading = {
      title: { en: `Add the ${type} record ${name}`, ko: `${name} ${type} 레코드 추가` },
      zone: zone.name,
    };

    const others = await readRecords(live, zoneId, named(name), earlier);
    const same = others.find((other) => isSameRecord(other, record));
    if (same) {
      requireSameOptions(record, same);
      return { ...heading, inPlace: compact(same), result: same.row ?? same };
    }
    const after = withDefaults(record);
    checkRecord(after, others, zone);
    return {
      ...heading,
      before: null,
      after,
      warnings: await recordWarnings({ live, zone, earlier }, { after, others }),
      write: { method: 'post', path: `/zones/${zoneId}/dns_records`, body: after },
      state: recordState(after),
    };
  },
  locate: {
    fromReply,
    async find(live, { zoneId, record }, _memo, path) {
      const listed = path ? [] : await readRows(live, zoneId, named(record.name));
      const same = listed.find((one) => isSameRecord(one, record));
      // A list masks the secrets in comments, so the record is read again by its own path.
      const at = path ?? (same && recordResource(zoneId, same).path);
      const row = at === undefined ? undefined : await rowAt(live, at);
      return row && recordResource(zoneId, row);
    },
  },
  checkUndo: undoWarnings,
});

/**
 * Throws when the record already exists with different options. The existing record is not what was asked for, and
 * Cloudflare would refuse a duplicate.
 */
function requireSameOptions(asked: DnsRecord, there: DnsRecord): void {
  const wanted = { ...asked, ttl: asked.ttl === AUTOMATIC_TTL ? undefined : asked.ttl };
  const differences = (['proxied', 'ttl', 'priority', 'private_routing'] as const)
    .filter((option) => wanted[option] !== undefined && wanted[option] !== there[option])
    .map((option) => `${option}: ${there[option] ?? false}`)
    .join(', ');
  if (differences === '') return;
  throw impossibleChange(
    `The ${asked.type} record ${asked.name} exists with that value, but with ${differences}. Ask to change the record instead.`,
    `값이 같은 ${asked.name} ${asked.type} 레코드가 이미 있지만 설정이 다릅니다(${differences}). 레코드 변경을 요청해 주세요.`,
  );
}

export const editRecord = defineProcedure({
  action: updateRecord,
  async examine(live, { zoneId, recordId, changes }, earlier) {
    const zone = await live.zone(zoneId);
    const path = `/zones/${zoneId}/dns_records/${recordId}`;
    const row = await rowAt(live, path);
    if (!row)
      throw impossibleChange(
        `${zone.name} has no record with the id ${recordId}.`,
        `${zone.name} 존에 ID가 ${recordId}인 레코드가 없습니다.`,
      );
    const { type, name } = row;
    if (row.meta?.read_only) {
      throw impossibleChange(
        `Another Cloudflare product manages the record ${name}. Change it there.`,
        `${name} 레코드는 다른 Cloudflare 제품이 관리합니다. 해당 제품에서 변경해 주세요.`,
      );
    }
    const heading = {
      title: { en: `Change the ${type} record ${name}`, ko: `${name} ${type} 레코드 변경` },
      zone: zone.name,
    };

    const before = afterEdits(row, earlier);
    const after = edited(before, changes);
    if (isDeepStrictEqual(recordState(before), recordState(after))) return { ...heading, inPlace: before, result: row };
    const others = (await readRecords(live, zoneId, named(name), earlier)).filter((one) => one.row?.id !== recordId);
    checkRecord(after, others, zone);
    return {
      ...heading,
      before,
      after,
      warnings: [
        hiddenEdit(before, after),
        ...(await recordWarnings({ live, zone, earlier }, { before, after, others })),
      ],
      write: patch(path, before, after),
      state: recordState(after),
      prior: { resource: recordResource(zoneId, row), restore: patch(path, after, before) },
    };
  },
  locate: {
    fromReply,
    async find(live, { zoneId }, { write }) {
      const row = await rowAt(live, write.path);
      return row && recordResource(zoneId, row);
    },
  },
  checkUndo: undoWarnings,
});

/** Warns when an edit changes a secret in the record's comment, because the masked diff cannot show that change. */
function hiddenEdit({ comment: before }: DnsRecord, { comment: after }: DnsRecord): Warning | false {
  return (
    before !== after &&
    isDeepStrictEqual(maskSecrets({ comment: before }), maskSecrets({ comment: after })) && {
      en: `This rewrites the comment's secret, which is shown as ${MASK}.`,
      ko: `${MASK} 표시로 가려진 코멘트의 비밀 값을 새로 씁니다.`,
    }
  );
}

/** Builds the PATCH for an edit. PATCH keeps any field that it omits, so each removed field is emptied explicitly. */
function patch(path: string, from: DnsRecord, to: DnsRecord): Write {
  const body: Fields = {
    ...(from.comment && { comment: null }),
    ...(from.tags && { tags: [] }),
    ...(from.private_routing && { private_routing: false }),
    ...to,
  };
  if (from.settings) {
    body.settings = { ...Object.fromEntries(Object.keys(from.settings).map((name) => [name, false])), ...to.settings };
  }
  return { method: 'patch', path, body };
}
