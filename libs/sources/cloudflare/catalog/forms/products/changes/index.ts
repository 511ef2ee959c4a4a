// The timeline as a list: Cloudflare's audit log, its deployments, opsgate's own writes, and other sources' changes.
import { OpsError } from '#libs/base';
import { defineResource, OPSGATE, sayWho } from '#libs/sources/kit';
import { flatten } from '../../../kit/wording.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { TIME } from '../fields.ts';
import { requireWindow } from '../reading.ts';
import { FAMILIES } from '../rules/families.ts';
import { allOf, ASKER } from '../words.ts';
import type { Change } from './change.ts';
import { recordTypeOf, ruleFamilyOf, switchOf } from './clues.ts';
import { fetchChanges, HIDDEN_PEOPLE, type TimelineApi } from './fetch.ts';
import { ACTIONS, FILLER, KINDS, NAMES, PHRASES, RESULTS, SUBJECT, UNANSWERED } from './words.ts';

const RECORD_TYPES = {
  A: { en: '^A record', ko: '^A 레코드' },
  ...Object.fromEntries(
    ['AAAA', 'CNAME', 'MX', 'TXT', 'NS', 'CAA', 'SRV'].map((type) => [
      type,
      { en: `${type} record, ${type}`, ko: `${type} 레코드` },
    ]),
  ),
};

/** An approver whom the asker may not see is unknown, which is not the same as none. */
function approverOf({ request }: Change): string | null {
  if (request && !request.approver) throw new OpsError(HIDDEN_PEOPLE, { code: 'not_granted', failure: 'refused' });
  return request?.approver ?? null;
}

export const changes = defineResource<TimelineApi, Change>({
  name: 'changes',
  ...SUBJECT,
  noun: { one: 'change', many: 'changes' },
  topics: ['audit'],
  scope: 'zone',
  key: 'target',
  keyNames: ['bucket', 'worker', 'project', 'list', 'pool', 'tunnel'],
  time: 'time',
  fields: {
    time: { ...TIME, en: `${TIME.en}, when (was|were|did)`, read: ({ at }) => at },
    actor: {
      en: 'actor, who, whom, user, person, people, author, by (who|whom), whos, who is been',
      ko: '수행자, 누가, 누구, 사용자, 작업자, 변경자, 사람, 누군지, 누군데, 수정자, 담당자, 사람 (이|) 있~',
      literals: ['email'],
      verbs: { en: 'made by, done by, changed by', ko: '작업한' },
      read: ({ logged, actor }) => logged?.actor_email ?? actor,
      alsoIs: ({ request }, wanted) => request !== undefined && wanted.toLowerCase() === OPSGATE,
      say: sayWho,
    },
    token: {
      en: 'token used, token name, (which|what) (API|) token',
      ko: '사용한 토큰, (어느|어떤|무슨) (API|) 토큰, 토큰 이름',
      match: 'contains',
      verbs: { en: '(by|with|via|using|through) (the|) (API|) token', ko: '(API|) 토큰으로' },
      read: ({ logged }) => logged?.token ?? null,
    },
    summary: {
      en: 'what was done',
      ko: '한 일',
      read: ({ summary }) => summary.en,
      say: ({ summary }, language) => summary[language],
    },
    action: {
      en: 'action, operation',
      ko: '동작, 액션',
      values: ACTIONS,
      open: true,
      read: ({ logged }) => logged?.action ?? null,
    },
    kind: {
      en: 'kind, type, resource, resource type, product',
      ko: '종류, 유형, 리소스',
      values: KINDS,
      open: true,
      read: ({ kind }) => kind,
      alsoIs: ({ deployed }, wanted) => deployed?.product === wanted,
    },
    target: {
      en: 'target, object',
      ko: '대상',
      literals: ['name'],
      match: 'contains',
      read: ({ target }) => target,
    },
    difference: {
      en: 'old and new values, before and after, diff, from what to what, what (it|) changed (from|to), from and to',
      ko: '전후 값, 변경 전후, 전후, 뭐에서 뭐로',
      literals: ['ip'],
      match: 'contains',
      read: ({ difference }) => difference?.en ?? null,
      say: ({ difference }, language) => difference?.[language],
    },
    before: {
      en: 'old value, (previous|earlier|former|original) value',
      ko: '이전 값, 원래 값, 예전 값',
      match: 'contains',
      read: ({ logged }) => flatten(logged?.detail.before) || null,
    },
    after: {
      en: 'new value',
      ko: '새 값, (바뀐|변경) 후 값',
      match: 'contains',
      read: ({ logged }) => flatten(logged?.detail.after) || null,
    },
    switched: {
      en: 'switched, who (turned|switched)',
      ko: '전환',
      values: { on: { en: 'to on', ko: '켬' }, off: { en: 'to off, off', ko: '끔' } },
      valuesNeedName: true,
      read: ({ logged }) => (logged ? switchOf(logged) : null),
    },
    recordType: {
      en: 'record type',
      ko: '레코드 유형, 레코드 타입',
      values: RECORD_TYPES,
      open: true,
      read: ({ logged }) => (logged ? recordTypeOf(logged) : null),
    },
    family: {
      en: 'rule family',
      ko: '규칙 종류',
      values: FAMILIES,
      valuesNeedName: true,
      read: ({ logged }) => (logged ? ruleFamilyOf(logged) : null),
    },
    zone: { ...zoneField, read: ({ zone, deployed }) => zone ?? (deployed?.zones.length ? deployed.zones : null) },
    result: {
      en: 'result, outcome',
      ko: '결과',
      values: RESULTS,
      open: true,
      read: ({ logged, request }) => (logged ? logged.result : request ? null : 'success'),
    },
    source: { en: 'data source', ko: '데이터 소스', read: ({ source }) => source },
    request: { en: 'request ID', ko: '요청 ID', read: ({ request }) => request?.id ?? null },
    approver: { en: 'approver', ko: '승인자', read: approverOf },
    rollback: {
      en: 'command to roll back',
      ko: '되돌리는 명령',
      read: ({ rollback }) => rollback ?? null,
      introduceCode: (target) => ({
        en: `This command rolls back ${target}. opsgate has not run it.`,
        ko: `${target} 배포를 되돌리는 명령입니다. opsgate는 이 명령을 실행하지 않았습니다.`,
      }),
    },
  },
  columns: ['time', 'actor', 'summary', 'target', 'difference', 'zone', 'result'],
  optionalColumns: ['source'],
  drillDowns: ['actor', 'kind', 'zone'],
  names: NAMES,
  phrases: PHRASES,
  filler: FILLER,
  unanswered: allOf(ASKER, UNANSWERED),
  examples: [
    { en: 'what changed on example.com today?', ko: 'example.com 오늘 뭐 바뀌었어?' },
    { en: 'who changed example.com yesterday', ko: '어제 example.com 누가 뭐 바꿨어' },
    { en: 'DNS changes since Monday', ko: '월요일부터 DNS 변경 이력' },
    { en: 'audit log for ops@example.com last 7 days', ko: '최근 7일 ops@example.com 감사 로그' },
    { en: 'changes by actor this week', ko: '이번 주 수행자별 변경 사항' },
  ],
  usualWindow: ({ where = [], top }) => (where.length > 0 || top ? 'last 30 days' : 'last 7 days'),
  fetch: (api, form, window) => fetchChanges(api, form, requireWindow(window)),
});
