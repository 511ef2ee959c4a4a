// An account's Pages projects.
import { z } from 'zod';
import type { Words } from '#libs/forms';
import { defineResource } from '#libs/sources/kit';
import type { Account, CloudflareApi } from '../../api.ts';
import { lenient, Text } from '../../kit/parse.ts';
import { has, meaning } from '../datasets/declaration.ts';
import { ACCOUNT, among, CREATED, NAME } from './fields.ts';
import { listOf, onlyNamed, readEachAccount, requiredValues, type Owned } from './reading.ts';
import { allOf, ATTACHED } from './words.ts';

export const DEPLOYMENT_STATUSES: Record<string, Words> = {
  success: { en: 'succeeded, success', ko: '성공, 성공한' },
  failure: { en: 'failed, failure, failing, broken, errored', ko: '실패, 실패한, 깨진, 터진' },
  running: { en: 'in progress, building, queued', ko: '진행 중, 빌드 중, 대기 중' },
  canceled: { en: 'canceled, cancelled', ko: '취소, 취소된, 취소됐~' },
  skipped: { en: 'skipped', ko: '건너뜀, 스킵된' },
};

/** "Did the last build succeed?" asks for its status. Keeping only the successes would hide a failure. */
export const HOW_IT_WENT: Words = {
  en: 'succeed, successful, fail, pass, ok, okay, fine, green, (go|went|gone) (through|thru|ok|well), finish~',
  ko: '성공했~, 성공 (여부|?), 실패했~, 깨졌~, 터졌~, 잘 (됐~|나갔~), 끝났~, 완료됐~',
};

/** A deployment has succeeded only when its last stage has. */
const Stage = z
  .object({ name: z.string(), status: z.string(), ended_on: Text })
  .transform(({ name, status, ended_on }) => {
    const isRunning = status === 'idle' || status === 'active' || (status === 'success' && name !== 'deploy');
    return { status: isRunning ? 'running' : status, ended_on };
  });

export const PagesDeployment = z
  .object({
    id: z.string(),
    created_on: z.string(),
    environment: Text,
    url: Text,
    is_skipped: lenient(z.boolean()),
    latest_stage: Stage,
    deployment_trigger: lenient(
      z.object({ type: Text, metadata: lenient(z.object({ branch: Text, commit_hash: Text, commit_message: Text })) }),
    ),
  })
  .transform(({ id, created_on, environment, url, is_skipped, latest_stage, deployment_trigger: trigger }) => ({
    id,
    at: created_on,
    /** When the build ended, which for one that succeeded is when it went live. */
    finished: latest_stage.ended_on ?? created_on,
    environment,
    url,
    commit: trigger?.metadata?.commit_hash || null,
    status: is_skipped ? 'skipped' : latest_stage.status,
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
  build_config: lenient(z.object({ build_command: Text, destination_dir: Text })),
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
  en: 'Pages projects, pages (project|site|app), (cloudflare|CF) pages (project|site|), ^project',
  ko: `Pages 프로젝트, (페이지스|페이지) 프로젝트, 페이지스, (클라우드플레어|클플) (페이지스|Pages), 프로젝트,
    Pages (에|의|목록|리스트|사이트)`,
  topics: ['zone'],
  key: 'name',
  keyNames: ['project'],
  fields: {
    name: NAME,
    status: {
      ...allOf({ en: 'latest build, status, build status, last build', ko: '최근 빌드, 상태, 빌드 상태' }, HOW_IT_WENT),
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
      en: 'production branch, branch, (prod|main|deploy) branch, branch is (prod|production)',
      ko: '운영 브랜치, (프로덕션|prod|배포|메인|) 브랜치',
      read: (project) => project.production_branch,
    },
    repository: {
      en: 'repository, repo, git repo, (GitHub|GitLab|git) (repo|repository)',
      ko: '저장소, 레포, 리포지토리, (깃|깃허브|깃헙) (레포|저장소), 레포지토리',
      match: 'contains',
      read: ({ source }) => source && `${source.config.owner}/${source.config.repo_name}`,
    },
    buildCommand: {
      en: 'build command, build (cmd|script)',
      ko: '빌드 명령, 빌드 (커맨드|명령어|스크립트)',
      read: ({ build_config }) => build_config?.build_command || null,
    },
    outputDirectory: {
      en: 'output directory, (build|) output (directory|dir|folder)',
      ko: '출력 디렉터리, (출력|아웃풋|output) (디렉터리|디렉토리|폴더|경로)',
      read: ({ build_config }) => build_config?.destination_dir || null,
    },
    created: CREATED,
    account: ACCOUNT,
  },
  columns: ['name', 'status', 'deployed', 'domain'],
  optionalColumns: ['account'],
  drillDowns: ['status'],
  phrases: [
    meaning('(connected|linked) to (git|GitHub|GitLab)', '(깃|깃허브|git) (에|) (연결된|연동된)', has('repository')),
    {
      en: 'build settings, build (config|configuration)',
      ko: '빌드 설정',
      means: { show: ['buildCommand', 'outputDirectory', 'branch'] },
    },
  ],
  filler: allOf(ATTACHED, { en: 'Pages', ko: '페이지' }),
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
