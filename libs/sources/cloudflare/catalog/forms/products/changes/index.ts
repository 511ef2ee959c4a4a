// The entries of Cloudflare's audit log.
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { flatten } from '../../../kit/wording.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { TIME } from '../fields.ts';
import { requireWindow } from '../reading.ts';
import { FAMILIES } from '../rules/families.ts';
import { allOf, ASKER } from '../words.ts';
import { kindOf, recordTypeOf, ruleFamilyOf, switchOf } from './clues.ts';
import { fetchChanges, type Change } from './fetch.ts';
import { sayAction, sayActor, sayDifference } from './say.ts';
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

export const changes = defineResource<CloudflareApi, Change>({
  name: 'changes',
  ...SUBJECT,
  noun: { one: 'audit entry', many: 'audit entries' },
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
      read: ({ actor, actor_email }) => actor_email ?? actor,
      say: sayActor,
    },
    token: {
      en: 'token used, token name, (which|what) (API|) token',
      ko: '사용한 토큰, (어느|어떤|무슨) (API|) 토큰, 토큰 이름',
      match: 'contains',
      verbs: { en: '(by|with|via|using|through) (the|) (API|) token', ko: '(API|) 토큰으로' },
      read: ({ token }) => token,
    },
    summary: { en: 'what was done', ko: '한 일', read: (entry) => sayAction(entry, 'en'), say: sayAction },
    action: { en: 'action, operation', ko: '동작, 액션', values: ACTIONS, open: true, read: ({ action }) => action },
    kind: {
      en: 'kind, type, resource, resource type, product',
      ko: '종류, 유형, 리소스',
      values: KINDS,
      open: true,
      read: kindOf,
    },
    target: {
      en: 'target, object',
      ko: '대상',
      literals: ['name'],
      match: 'contains',
      read: ({ detail }) => detail.target,
    },
    difference: {
      en: 'old and new values, before and after, diff, from what to what, what (it|) changed (from|to), from and to',
      ko: '전후 값, 변경 전후, 전후, 뭐에서 뭐로',
      literals: ['ip'],
      match: 'contains',
      read: ({ detail }) => sayDifference(detail, 'en') || null,
      say: ({ detail }, language) => sayDifference(detail, language),
    },
    before: {
      en: 'old value, (previous|earlier|former|original) value',
      ko: '이전 값, 원래 값, 예전 값',
      match: 'contains',
      read: ({ detail }) => flatten(detail.before) || null,
    },
    after: {
      en: 'new value',
      ko: '새 값, (바뀐|변경) 후 값',
      match: 'contains',
      read: ({ detail }) => flatten(detail.after) || null,
    },
    switched: {
      en: 'switched, who (turned|switched)',
      ko: '전환',
      values: { on: { en: 'to on', ko: '켬' }, off: { en: 'to off, off', ko: '끔' } },
      valuesNeedName: true,
      read: switchOf,
    },
    recordType: {
      en: 'record type',
      ko: '레코드 유형, 레코드 타입',
      values: RECORD_TYPES,
      open: true,
      read: recordTypeOf,
    },
    family: { en: 'rule family', ko: '규칙 종류', values: FAMILIES, valuesNeedName: true, read: ruleFamilyOf },
    zone: zoneField,
    result: { en: 'result, outcome', ko: '결과', values: RESULTS, open: true, read: ({ result }) => result },
  },
  columns: ['time', 'actor', 'summary', 'target', 'difference', 'zone', 'result'],
  drillDowns: ['actor', 'kind', 'zone'],
  names: NAMES,
  phrases: PHRASES,
  filler: FILLER,
  unanswered: allOf(ASKER, UNANSWERED),
  examples: [
    { en: 'who changed example.com yesterday', ko: '어제 example.com 누가 뭐 바꿨어' },
    { en: 'DNS changes since Monday', ko: '월요일부터 DNS 변경 이력' },
    { en: 'audit log for ops@example.com last 7 days', ko: '최근 7일 ops@example.com 감사 로그' },
    { en: 'audit entries by actor this week', ko: '이번 주 수행자별 감사 로그' },
  ],
  usualWindow: ({ where = [], top }) => (where.length > 0 || top ? 'last 30 days' : 'last 7 days'),
  fetch: (api, form, window) => fetchChanges(api, form, requireWindow(window)),
});
