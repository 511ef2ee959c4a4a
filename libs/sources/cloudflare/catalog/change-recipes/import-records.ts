// Creates the records of a BIND or CSV file that a zone lacks. It never edits or deletes one.
import { z } from 'zod';
import { refusal } from '#libs/base';
import { formatCount } from '#libs/messages';
import { createRecord } from '../actions/dns.ts';
import type { Zone } from '../api.ts';
import { compareWithZone } from '../dns-files/compare.ts';
import { requireNoFaults, unreadable, type DnsFile } from '../dns-files/entry.ts';
import { importNotes } from '../dns-files/notes.ts';
import { readDnsFile } from '../dns-files/read.ts';
import { toItems } from '../dns-files/records.ts';
import { readZoneRecords } from '../dns-files/zone-records.ts';
import { Name } from '../kit/scope.ts';
import { dnsName, isWithin } from '../names.ts';
import { askBack, changeRecipe, type Planner } from './define.ts';
import { nothingToChange, wholeZones } from './targets.ts';

const MAX_NEW_RECORDS = 2_000;

export const importRecords = changeRecipe({
  name: 'dns.import',
  example: { en: 'import this file into example.com', ko: '이 파일 example.com에 등록해줘' },
  params: z.strictObject({ zone: Name.optional(), file: z.string().optional() }),
  async plan(planner, params) {
    const file = readFile(params.file);
    const zone = await findZone(planner, params.zone, file);
    const { values, faults } = toItems(file.entries, zone);
    requireNoFaults([...file.faults, ...faults]);
    if (values.every(({ skipped }) => skipped === 'outside')) {
      throw askBack(
        `No name in the file is in the zone ${zone.name}, so I planned nothing. Name the file's own zone, or make its names relative and remove its $ORIGIN.`,
        `파일에 ${zone.name} 존의 이름이 없어 아무것도 계획하지 않았습니다. 파일에 맞는 존을 지정하거나, $ORIGIN을 지우고 상대 이름으로 적어 주세요.`,
      );
    }

    const items = compareWithZone(values, await readZoneRecords(planner.api, zone), zone.name);
    const records = items.flatMap(({ record, skipped }) => (record && !skipped ? record : []));
    if (records.length > MAX_NEW_RECORDS) throw tooMany(records.length);
    for (const note of importNotes(items, zone.name)) planner.api.run.notice(note);
    noteUnreadColumns(planner, file);
    if (records.length === 0 && !items.some(({ skipped }) => skipped === 'present')) {
      throw nothingToChange({ en: 'Every record of the file is skipped', ko: '파일의 레코드를 모두 건너뛰었습니다' });
    }
    const { account, id: zoneId } = zone;
    return Promise.all(
      records.map((record) => planner.change({ action: createRecord, account, args: { zoneId, record } })),
    );
  },
});

function readFile(text: string | undefined): DnsFile {
  if (text === undefined) {
    throw askBack(
      'Which records? Attach a BIND zone file or a CSV file to the message, or paste its lines below your words.',
      '어떤 레코드를 가져올까요? BIND 존 파일이나 CSV 파일을 메시지에 첨부하거나, 요청 아래에 내용을 붙여 넣어 주세요.',
    );
  }
  const file = readDnsFile(text);
  if (file.entries.length > 0) return file;
  requireNoFaults(file.faults);
  throw unreadable({ en: 'The file has no records.', ko: '파일에 레코드가 없습니다.' });
}

async function findZone(planner: Planner, named: string | undefined, file: DnsFile): Promise<Zone> {
  const domain = named ?? (await domainOf(planner, file));
  if (domain === undefined) {
    requireNoFaults(file.faults);
    throw askBack(
      'Into which zone? The file does not name exactly one. Send it again with the name, such as "import this into example.com".',
      '어느 존에 등록할까요? 파일만으로는 존을 하나로 정할 수 없습니다. "이 파일 example.com에 등록해줘"처럼 존 이름과 함께 다시 보내 주세요.',
    );
  }
  const [zone = await planner.zone(domain)] = named ? await wholeZones(planner, [named]) : [];
  if (!zone.secondary) return zone;
  throw refusal('secondary_zone', {
    en: `${zone.name} gets its records from other name servers. Add them there.`,
    ko: `${zone.name} 존은 다른 네임서버에서 레코드를 전송받습니다. 그쪽에서 추가해 주세요.`,
  });
}

/**
 * The longest domain that holds all that the file says it is about. If it says nothing, its names may all be full ones
 * in one zone of the account.
 */
async function domainOf(planner: Planner, { domains, entries }: DnsFile): Promise<string | undefined> {
  const names = (domains.length > 0 ? domains : entries.map(({ name }) => name)).map((name) => dnsName(name) ?? '');
  const labels = names[0]?.split('.') ?? [];
  const parents = labels.slice(1).map((_, index) => labels.slice(index).join('.'));
  const shared = parents.find((parent) => names.every((name) => isWithin(name, parent)));
  if (shared === undefined || domains.length > 0) return shared;
  return (await planner.directory()).some(({ name }) => isWithin(shared, name)) ? shared : undefined;
}

function noteUnreadColumns({ api }: Planner, { unreadColumns = [] }: DnsFile): void {
  if (unreadColumns.length === 0) return;
  const columns = unreadColumns.slice(0, 30).join(', ');
  api.run.notice({
    en: `Columns that were not read, because their headings name no part of a record: ${columns}.`,
    ko: `머리글이 레코드의 항목이 아니어서 읽지 않은 열: ${columns}번째`,
  });
}

function tooMany(count: number): Error {
  const [given, limit] = [count, MAX_NEW_RECORDS].map(formatCount);
  return refusal('too_many_records', {
    en: `The file has ${given} new records, and one import may add ${limit}. I planned nothing. Send it in parts.`,
    ko: `새 레코드가 ${given}개인데 한 번에 ${limit}개까지 가져올 수 있습니다. 아무것도 계획하지 않았으니 나누어 보내 주세요.`,
  });
}
