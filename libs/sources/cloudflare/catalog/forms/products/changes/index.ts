// The entries of Cloudflare's audit log.
import type { Shorthand } from '#libs/forms';
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { flatten } from '../../../kit/wording.ts';
import { is } from '../../datasets/declaration.ts';
import { zoneField } from '../../resources/zone-field.ts';
import { TIME } from '../fields.ts';
import { requireWindow } from '../reading.ts';
import { FAMILIES, FAMILY_RULES } from '../rules/families.ts';
import { fetchChanges, recordTypeOf, ruleFamilyOf, type Change } from './fetch.ts';
import { ACTIONS, KINDS, RESULTS, sayAction, sayActor, sayDifference } from './say.ts';

const RECORD_TYPES = ['A', 'AAAA', 'CNAME', 'MX', 'TXT', 'NS'];

function setting(id: string, en: string, ko: string): Shorthand {
  return { en, ko, means: { where: [is('target', id)] } };
}

export const changes = defineResource<CloudflareApi, Change>({
  name: 'changes',
  en: `audit entries, audit entry, audit (log|trail|history), audit log (entry|entries), changes, change (log|history),
    (config|configuration) change, (what|anything|something) (changed|was changed|has changed|got changed), recent change,
    who (changed|modified|edited|touched), (modification|edit) history`,
  ko: `감사 로그, 감사 (기록|이력), 오딧 로그, (설정|) 변경 (이력|내역|기록|사항|로그|내용), 수정 (이력|내역), 작업 (이력|내역),
    누가 (뭐|뭘|) (바꿨~|바꾼|바꾸~|변경~|수정~|건드렸~|건드리~), (뭐|뭐가|) (바뀌~|바뀐|바꼈~), (바뀐|바꾼|변경된|변경한) (거|것|게|내용)`,
  noun: { one: 'audit entry', many: 'audit entries' },
  topics: ['audit'],
  scope: 'zone',
  key: 'target',
  time: 'time',
  fields: {
    time: { ...TIME, read: ({ at }) => at },
    actor: {
      en: 'actor, who, whom, user, person, people, author',
      ko: '수행자, 누가, 누구, 사용자, 작업자, 변경자, 사람',
      literals: ['email'],
      verbs: { en: 'made by, done by, changed by', ko: '작업한' },
      read: ({ actor, actor_email }) => actor_email ?? actor,
      say: sayActor,
    },
    token: {
      en: 'API token, token, token name',
      ko: 'API 토큰, 토큰',
      read: ({ token }) => token,
    },
    summary: { en: 'what was done', ko: '한 일', read: (entry) => sayAction(entry, 'en'), say: sayAction },
    action: { en: 'action, operation', ko: '동작, 액션', values: ACTIONS, open: true, read: ({ action }) => action },
    kind: {
      en: 'kind, type, resource, resource type, product',
      ko: '종류, 유형, 리소스',
      values: KINDS,
      open: true,
      read: ({ resource }) => resource,
    },
    target: {
      en: 'target, object',
      ko: '대상',
      literals: ['name'],
      match: 'contains',
      read: ({ detail }) => detail.target,
    },
    difference: {
      en: 'old and new values, before and after, diff, from what to what',
      ko: '전후 값, 변경 전후, 전후',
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
    recordType: {
      en: 'record type',
      ko: '레코드 유형, 레코드 타입',
      values: Object.fromEntries(RECORD_TYPES.map((type) => [type, { en: `^${type} record`, ko: `^${type} 레코드` }])),
      open: true,
      read: recordTypeOf,
    },
    family: { en: 'rule family', ko: '규칙 종류', values: FAMILIES, valuesNeedName: true, read: ruleFamilyOf },
    zone: zoneField,
    result: { en: 'result, outcome', ko: '결과', values: RESULTS, open: true, read: ({ result }) => result },
  },
  columns: ['time', 'actor', 'summary', 'target', 'difference', 'zone', 'result'],
  drillDowns: ['actor', 'kind', 'zone'],
  names: [
    {
      en: 'before it (got changed|was changed|changed), before the change',
      ko: '(바뀌기|변경|바꾸기) 전 값',
      means: { show: ['before'] },
    },
    {
      en: 'who (turned on|switched on|enabled) under attack (mode|)',
      ko: '언더 어택 (모드|) 누가 켰~, 누가 언더 어택 (모드|) 켰~',
      means: { where: [is('target', 'security_level'), { field: 'after', op: 'contains', values: ['under_attack'] }] },
    },
    {
      en: 'who (deleted|removed)',
      ko: '누가 (지웠~|삭제~), 삭제 (이력|내역|기록)',
      means: { where: [is('action', 'delete')] },
    },
    {
      en: 'who (created|added)',
      ko: '누가 (만들었~|추가~|생성~), (생성|추가) (이력|내역)',
      means: { where: [is('action', 'create')] },
    },
    {
      en: 'who purged (the cache|), (cache|) purge (history|log), recent (cache|) purges',
      ko: '(캐시|) 퍼지 (이력|내역|기록), 누가 (캐시|) 퍼지~',
      means: { where: [is('kind', 'purge')] },
    },
  ],
  phrases: [
    ...FAMILY_RULES,
    setting('ssl', 'SSL mode, SSL setting, encryption mode', 'SSL 모드, SSL 설정, 암호화 모드'),
    setting('security_level', 'security level, under attack (mode|)', '보안 수준, 보안 레벨, 언더 어택 (모드|)'),
    setting('min_tls_version', '(min|minimum) TLS (version|)', '최소 TLS (버전|)'),
    setting('development_mode', '(dev|development) mode', '개발 모드'),
    setting('always_use_https', 'always (use|) HTTPS', '항상 HTTPS (사용|)'),
  ],
  filler: {
    en: 'stuff, things, anything, everything, something, made, recent, recently, lately, in cloudflare, account, activity',
    ko: '최근, 설정, 클플, 클라우드플레어, 계정, 작업',
  },
  examples: [
    { en: 'who changed example.com yesterday', ko: '어제 example.com 누가 뭐 바꿨어' },
    { en: 'DNS changes since Monday', ko: '월요일부터 DNS 변경 이력' },
    { en: 'audit log for ops@example.com last 7 days', ko: '최근 7일 ops@example.com 감사 로그' },
    { en: 'audit entries by actor this week', ko: '이번 주 수행자별 감사 로그' },
  ],
  usualWindow: ({ where = [], top }) => (where.length > 0 || top ? 'last 30 days' : 'last 7 days'),
  fetch: (api, form, window) => fetchChanges(api, form, requireWindow(window)),
});
