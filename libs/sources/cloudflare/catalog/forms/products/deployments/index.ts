// The deployments of Workers and of Pages projects.
import { defineResource } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { is, meaning } from '../../datasets/declaration.ts';
import { ACCOUNT, among, NAME, TIME } from '../fields.ts';
import { DEPLOYMENT_STATUSES, HOW_IT_WENT } from '../pages.ts';
import { requiredValues, requireWindow } from '../reading.ts';
import { allOf, ASKER } from '../words.ts';
import { fetchDeployments, type Deployment } from './fetch.ts';

const NO_AUTHORS = {
  en: 'Cloudflare does not say who made a Pages deployment.',
  ko: 'Pages 배포는 누가 했는지 Cloudflare가 알려 주지 않습니다.',
};

export const deployments = defineResource<CloudflareApi, Deployment>({
  name: 'deployments',
  en: `Cloudflare deployments, deployment, deploys, (deploy|deployment) (history|log), who deployed,
    (deploy|deployment) history of, history of (deploys|deployments),
    (was|get|got|been|last) deployed, deployed, builds, build (history|log), releases, rollouts`,
  ko: `Cloudflare 배포, 배포, 배포 (이력|내역|기록), 디플로이, 누가 배포 (했~|한), 배포 (된|한|됐~|했~|나간|나갔~),
    빌드 (이력|내역|기록|), 릴리스, 릴리즈`,
  topics: ['zone'],
  key: 'name',
  keyNames: ['worker', 'project'],
  time: 'time',
  fields: {
    time: { ...TIME, read: ({ at }) => at },
    name: { ...NAME, en: 'name, named, project, app, script', ko: '이름, 프로젝트, 스크립트' },
    product: {
      en: 'product',
      ko: '제품',
      values: {
        worker: { en: 'Workers, worker', ko: '워커' },
        pages: {
          en: 'Pages, cloudflare pages, pages (project|site)',
          ko: 'Pages, 페이지스, (Pages|페이지스) 프로젝트',
        },
      },
      read: ({ product }) => product,
    },
    status: {
      ...allOf({ en: 'status, result, outcome', ko: '상태, 결과' }, HOW_IT_WENT),
      values: DEPLOYMENT_STATUSES,
      open: true,
      read: ({ status }) => status,
      isException: among('failure'),
    },
    author: {
      en: 'author, who, user, person, deployer, by (who|whom)',
      ko: '배포자, 누가, 누구, 사람',
      literals: ['email'],
      read: ({ author }) => author,
    },
    environment: {
      en: 'environment, env',
      ko: '환경',
      values: {
        production: { en: 'production, prod', ko: '운영, 프로덕션, 프로드, 실서버, 상용' },
        preview: { en: 'preview', ko: '미리보기, 프리뷰' },
      },
      open: true,
      read: ({ environment }) => environment,
    },
    live: { en: 'live, currently live, serving', ko: '서비스 중, 라이브', type: 'flag', read: ({ live }) => live },
    message: {
      en: 'message, commit message',
      ko: '메시지, 커밋 메시지',
      match: 'contains',
      read: ({ message }) => message,
    },
    branch: { en: 'branch', ko: '브랜치', read: ({ branch }) => branch },
    commit: {
      en: 'commit, commit (hash|SHA|ID), SHA',
      ko: '커밋, 커밋 (해시|ID|아이디)',
      read: ({ commit }) => commit,
    },
    url: { en: 'URL, link, deployment URL', ko: '주소, 링크, 배포 (주소|URL)', read: ({ url }) => url },
    source: { en: 'trigger, source', ko: '트리거', read: ({ source }) => source },
    id: { en: 'deployment ID, version', ko: '배포 ID, 버전', literals: ['id'], read: ({ id }) => id },
    account: ACCOUNT,
  },
  columns: ['time', 'name', 'product', 'environment', 'status', 'author', 'message'],
  optionalColumns: ['account'],
  drillDowns: ['name', 'author', 'status'],
  names: [
    meaning('successful (deployment|deploy|build|release)', '성공한 (배포|빌드)', is('status', 'success')),
    meaning('Pages builds, pages build', '(Pages|페이지스) 빌드', is('product', 'pages')),
    {
      en: '(live|current|deployed|running|active) version, version is (live|deployed|running|in prod|in production)',
      ko: '(지금|) (떠 있는|배포된|운영 중인|서비스 중인|올라가 있는|라이브|현재) 버전',
      means: { where: [is('live', 'on')], show: ['id', 'commit'] },
    },
    {
      en: '(live|current|deployed) commit, commit is (live|deployed|in prod|in production)',
      ko: '(지금|) (운영에|프로덕션에|) (떠 있는|배포된|운영 중인|올라가 있는|올라간|나간|라이브) 커밋 (해시|)',
      means: { where: [is('live', 'on')], show: ['commit'] },
    },
    {
      en: 'preview (URL|link)',
      ko: '(프리뷰|미리보기) (주소|URL|링크)',
      means: { where: [is('environment', 'preview')], show: ['url', 'branch'] },
    },
  ],
  phrases: [
    {
      en: 'how many succeeded',
      ko: '몇 (개|번|건) (나|) 성공했~',
      means: { where: [is('status', 'success')], count: true },
    },
    {
      en: 'how many failed',
      ko: '몇 (개|번|건) (나|) 실패했~',
      means: { where: [is('status', 'failure')], count: true },
    },
    {
      en: 'latest, most recent, newest',
      ko: '마지막, 가장 최근, 최신',
      means: { order: { by: 'time', direction: 'desc' } },
    },
  ],
  filler: { en: 'recent, recently, lately, went out, shipped, happen~', ko: '최근, 나간' },
  unanswered: ASKER,
  examples: [
    { en: 'failed deployments this week', ko: '이번 주 실패한 배포' },
    { en: 'deployments of api-gateway', ko: 'api-gateway 배포 이력' },
    { en: 'worker deployments yesterday', ko: '어제 워커 배포' },
    { en: 'deployments by author last 30 days', ko: '최근 30일 배포자별 배포' },
  ],
  // One Worker may go months without a deployment.
  usualWindow: (form) => (requiredValues(form, 'name') ? 'last 365 days' : 'last 30 days'),
  async fetch(api, form, window) {
    const things = await fetchDeployments(api, form, requireWindow(window));
    if (things.some(({ product }) => product === 'pages')) api.run.notice(NO_AUTHORS);
    return { things };
  },
});
