// An account's Workers. Their code, bindings and secrets are never read.
import { z } from 'zod';
import { defineResource } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../api.ts';
import { lenient, parse, Text } from '../../kit/parse.ts';
import { is, meaning } from '../datasets/declaration.ts';
import { ACCOUNT, CREATED, MODIFIED, NAME } from './fields.ts';
import { listOf, once, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { allOf, ATTACHED } from './words.ts';

const Script = z
  .object({
    id: z.string(),
    created_on: Text,
    modified_on: Text,
    compatibility_date: Text,
    handlers: lenient(z.array(z.string())),
    logpush: lenient(z.boolean()),
    observability: lenient(z.object({ enabled: z.boolean() })),
    routes: lenient(z.array(z.object({ pattern: z.string() }))),
  })
  .transform(({ id, ...script }) => ({ name: id, ...script }));
type Script = z.infer<typeof Script>;

const Domain = z.object({ hostname: z.string(), service: z.string() });
type Worker = Owned<Script> & { accountDomains(): Promise<z.infer<typeof Domain>[]> };

export function onlyWorkers<Row extends { name: string }>(rows: Row[], names: string[] | undefined): Row[] {
  return onlyNamed(rows, names, { en: 'Worker', ko: '워커를' });
}

export function listWorkers(api: CloudflareApi, account: Account): Promise<Script[]> {
  return listOf(api, account, 'workers/scripts', Script);
}

export function listWorkerDomains(api: CloudflareApi, account: Account): Promise<z.infer<typeof Domain>[]> {
  return listOf(api, account, 'workers/domains', Domain);
}

export const workers = defineResource<CloudflareApi, Worker>({
  name: 'workers',
  en: 'Workers, worker, (cloudflare|CF) worker, worker script',
  ko: '워커, 워커스, 워커 스크립트',
  topics: ['zone'],
  key: 'name',
  keyNames: ['worker'],
  nameEndings: ['-worker'],
  fields: {
    name: NAME,
    modified: MODIFIED,
    created: CREATED,
    route: {
      en: 'route patterns, route',
      ko: '라우트 패턴, 라우트',
      match: 'contains',
      read: ({ routes }) => routes?.map(({ pattern }) => pattern) ?? [],
    },
    domain: {
      en: 'custom domains, custom domain',
      ko: '커스텀 도메인, 사용자 지정 도메인',
      calls: true,
      read: async (worker) =>
        (await worker.accountDomains())
          .filter(({ service }) => service === worker.name)
          .map(({ hostname }) => hostname),
    },
    cron: {
      en: 'cron triggers, cron, cron (trigger|schedule|job), schedule, scheduled, cron expression',
      ko: `크론 트리거, 크론, 크론 (스케줄|잡), 스케줄, 스케쥴, 실행 주기, 크론 (설정|주기|시간|표현식),
        (크론|스케줄) (몇 시에|언제) (돌~|실행되~)`,
      calls: true,
      read: (worker, api) =>
        listOf(
          api,
          worker.owner,
          `workers/scripts/${worker.name}/schedules`,
          z.object({ cron: z.string() }).transform(({ cron }) => cron),
        ),
    },
    workersDev: {
      en: 'workers dev subdomain, workers dev (URL|), workers.dev (subdomain|URL|route|access|)',
      ko: 'workers dev 서브도메인, workers.dev (주소|도메인)',
      type: 'flag',
      calls: true,
      async read({ owner, name }, api) {
        const reply = await api.get(owner, `/accounts/${owner.id}/workers/scripts/${name}/subdomain`);
        return parse(z.object({ enabled: z.boolean() }), reply).enabled;
      },
    },
    handler: { en: 'handlers, handler', ko: '핸들러', read: ({ handlers }) => handlers ?? [] },
    compatibility: {
      en: 'compatibility date, compat date',
      ko: '호환성 날짜, 호환 날짜, 호환성 일자',
      read: ({ compatibility_date }) => compatibility_date,
    },
    observability: {
      en: 'observability, Workers Logs',
      ko: '관측 기능, 옵저버빌리티, 워커 로그 설정',
      type: 'flag',
      read: ({ observability }) => observability?.enabled ?? false,
    },
    logpush: { en: 'Logpush', ko: '로그푸시', type: 'flag', read: ({ logpush }) => logpush ?? false },
    account: ACCOUNT,
  },
  columns: ['name', 'modified', 'route'],
  optionalColumns: ['account'],
  phrases: [meaning('reachable on workers.dev', 'workers.dev (열려 있~|열린|노출된)', is('workersDev', 'on'))],
  filler: allOf(ATTACHED, {
    en: 'script, in (the|our) account, deployed',
    ko: '스크립트, 올라가 있~, 배포된, 배포돼 있~',
  }),
  examples: [
    { en: 'list workers', ko: '워커 목록' },
    { en: 'workers modified in the last 7 days', ko: '수정일이 최근 7일인 워커' },
    { en: 'workers with cron triggers', ko: '크론 트리거 있는 워커' },
    { en: 'custom domains of the worker link-shortener', ko: 'link-shortener 워커 커스텀 도메인' },
  ],
  async fetch(api, form) {
    const every = await readEachAccount(api, async (account) => {
      const accountDomains = once(() => listWorkerDomains(api, account));
      return (await listWorkers(api, account)).map((script) => ({ ...script, accountDomains }));
    });
    return { things: onlyWorkers(every, requiredValues(form, 'name')) };
  },
});
