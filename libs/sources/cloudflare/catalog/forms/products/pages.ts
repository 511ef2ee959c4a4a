// An account's Pages projects.
import { z } from 'zod';
import type { Words } from '#libs/forms';
import { defineResource } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../api.ts';
import { lenient, Text } from '../../kit/parse.ts';
import { ACCOUNT, among, CREATED, NAME } from './fields.ts';
import { listOf, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';

export const DEPLOYMENT_STATUSES: Record<string, Words> = {
  success: { en: 'succeeded, successful, success', ko: '성공, 성공~' },
  failure: { en: 'failed, failure, failing, broken', ko: '실패, 실패~, 깨진, 터진' },
  running: { en: 'in progress, building, queued', ko: '진행 중, 빌드 중, 대기 중' },
  canceled: { en: 'canceled, cancelled', ko: '취소, 취소~' },
  skipped: { en: 'skipped', ko: '건너뜀, 스킵~' },
};

/** A deployment has succeeded only when its last stage has. */
const Status = z.object({ name: z.string(), status: z.string() }).transform(({ name, status }) => {
  const isRunning = status === 'idle' || status === 'active' || (status === 'success' && name !== 'deploy');
  return isRunning ? 'running' : status;
});

export const PagesDeployment = z
  .object({
    id: z.string(),
    created_on: z.string(),
    environment: Text,
    is_skipped: lenient(z.boolean()),
    latest_stage: Status,
    deployment_trigger: lenient(
      z.object({ type: Text, metadata: lenient(z.object({ branch: Text, commit_message: Text })) }),
    ),
  })
  .transform(({ id, created_on, environment, is_skipped, latest_stage, deployment_trigger: trigger }) => ({
    id,
    at: created_on,
    environment,
    status: is_skipped ? 'skipped' : latest_stage,
    source: trigger?.type ?? null,
    branch: trigger?.metadata?.branch || null,
    message: trigger?.metadata?.commit_message?.split('\n', 1)[0] || null,
  }));

const Project = z.object({
  name: z.string(),
  created_on: Text,
  production_branch: Text,
  domains: lenient(z.array(z.string())),
  source: lenient(z.object({ config: z.object({ owner: z.string(), repo_name: z.string() }) })),
  latest_deployment: PagesDeployment.nullish(),
  /** The deployment that production serves. */
  canonical_deployment: PagesDeployment.nullish(),
});
export type Project = z.infer<typeof Project>;

export function listProjects(api: CloudflareApi, account: Account): Promise<Project[]> {
  return listOf(api, account, 'pages/projects', Project);
}

export const pages = defineResource<CloudflareApi, Owned<Project>>({
  name: 'pages',
  en: 'Pages projects, pages (project|site|app), (cloudflare|CF) pages (project|site|)',
  ko: 'Pages 프로젝트, (페이지스|페이지) 프로젝트, 페이지스, (클라우드플레어|클플) (페이지스|Pages)',
  topics: ['zone'],
  key: 'name',
  fields: {
    name: NAME,
    status: {
      en: 'latest build, status, build status, last build',
      ko: '최근 빌드, 상태, 빌드 상태',
      values: DEPLOYMENT_STATUSES,
      open: true,
      read: ({ latest_deployment }) => latest_deployment?.status ?? null,
      isException: among('failure'),
    },
    deployed: {
      en: 'live version date, last published',
      ko: '운영 버전 시각',
      type: 'time',
      read: ({ canonical_deployment }) => canonical_deployment?.at ?? null,
    },
    domain: {
      en: 'domains, domain, custom domain, URL',
      ko: '도메인, 커스텀 도메인, 주소',
      literals: ['host'],
      read: ({ domains }) => domains ?? [],
    },
    branch: {
      en: 'production branch, branch',
      ko: '운영 브랜치, (프로덕션|) 브랜치',
      read: (project) => project.production_branch,
    },
    repository: {
      en: 'repository, repo, git repo',
      ko: '저장소, 레포, 리포지토리',
      match: 'contains',
      read: ({ source }) => source && `${source.config.owner}/${source.config.repo_name}`,
    },
    created: CREATED,
    account: ACCOUNT,
  },
  columns: ['name', 'status', 'deployed', 'domain'],
  optionalColumns: ['account'],
  drillDowns: ['status'],
  examples: [
    { en: 'list Pages projects', ko: 'Pages 프로젝트 목록' },
    { en: 'failed Pages projects', ko: '실패한 Pages 프로젝트' },
    { en: 'domains of the Pages project docs-site', ko: 'docs-site Pages 프로젝트 도메인' },
    { en: 'Pages projects by status', ko: '상태별 Pages 프로젝트' },
  ],
  async fetch(api, form) {
    const every = await readEachAccount(api, (account) => listProjects(api, account));
    return { things: onlyNamed(every, requiredValues(form, 'name'), { en: 'Pages project', ko: 'Pages 프로젝트를' }) };
  },
});
