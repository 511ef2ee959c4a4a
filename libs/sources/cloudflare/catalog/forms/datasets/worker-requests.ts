import type { ComputedMeasure } from '#libs/sources/kit';
import { is, MICROSECONDS, percentile, rate, total, value, type CloudflareDataset } from './declaration.ts';
import { dataCentreDimension } from './traffic-dimensions.ts';
import { ranked, type Rank } from './traffic-measures.ts';

const REQUESTS = { quantity: 'sum.requests' };
const CPU = { en: '(CPU|CPU time)', ko: '(CPU|CPU 시간|CPU 타임)' };
const WALL = { en: '(wall time|duration|latency|execution time)', ko: '(실행 시간|소요 시간|응답 시간)' };

function time(column: string, rank: Rank): ComputedMeasure {
  const words =
    column === 'cpuTime'
      ? ranked(rank, column, ['CPU time', 'CPU 시간'], CPU)
      : ranked(rank, column, ['wall time', '실행 시간'], WALL);
  return { ...words, ...percentile(column, rank), ...MICROSECONDS };
}

export const workerRequests: CloudflareDataset = {
  kind: 'dataset',
  name: 'workerRequests',
  en: 'Worker activity, (worker|workers) (request|invocation|traffic|usage|analytics|metrics|stats|call)',
  ko: '워커 사용량, (워커|worker|workers) (요청|호출|트래픽|통계|지표|실행)',
  topics: ['analytics'],
  table: 'workersInvocationsAdaptive',
  key: 'worker',
  keyNames: ['worker'],
  takesBareNames: true,
  measures: {
    requests: {
      en: 'invocations, requests, req, calls, executions, runs',
      ko: '호출 수, 호출, 호출 (량|횟수|건수), 요청, 요청 수, 실행 (수|횟수), 몇 번 (실행됐~|실행되~|돌았~)',
      ...total('sum.requests', 'count'),
    },
    errors: {
      en: 'errors, error count, failures, failing, erroring',
      ko: '에러 수, 에러, 오류, 오류 수, (에러|오류) 건수, 실패',
      ...total('sum.errors', 'count'),
    },
    errorRate: {
      en: 'error rate, error ratio, failure rate',
      ko: '에러율, 오류율, 실패율, (에러|오류) 비율',
      unit: 'percent',
      of: { quantity: 'sum.errors' },
      per: REQUESTS,
      scale: 100,
      splits: 'outcome',
    },
    successRate: {
      en: 'success rate, success ratio',
      ko: '성공률, 성공율',
      ...rate('sum.requests', is('outcome', 'success')),
    },
    subrequests: {
      en: 'subrequests',
      ko: '서브리퀘스트 수, 서브리퀘스트, 하위 요청',
      ...total('sum.subrequests', 'count'),
    },
    cpuTime: {
      en: `average CPU time, (average|avg|mean|) ${CPU.en}`,
      ko: `평균 CPU 시간, (평균|) ${CPU.ko}`,
      of: { quantity: 'sum.cpuTimeUs' },
      per: REQUESTS,
      ...MICROSECONDS,
    },
    cpuTotal: {
      en: 'total CPU time, CPU (usage|used|consumption), total CPU, CPU ms',
      ko: '총 CPU 시간, CPU 사용량',
      adds: true,
      of: { quantity: 'sum.cpuTimeUs' },
      ...MICROSECONDS,
    },
    cpuTimeP50: time('cpuTime', 50),
    cpuTimeP75: time('cpuTime', 75),
    cpuTimeP90: time('cpuTime', 90),
    cpuTimeP95: time('cpuTime', 95),
    cpuTimeP99: time('cpuTime', 99),
    wallTimeP50: time('wallTime', 50),
    wallTimeP75: time('wallTime', 75),
    wallTimeP90: time('wallTime', 90),
    wallTimeP95: time('wallTime', 95),
    wallTimeP99: time('wallTime', 99),
  },
  usual: ['requests', 'errors'],
  fields: {
    worker: {
      column: 'scriptName',
      en: 'Worker, script, (worker|script) name',
      ko: '워커, 스크립트, 워커 이름',
      literals: ['name'],
      // A Worker's name is in lower case, and a phone capitalizes the first word of a message.
      spell: (text) => text.toLowerCase(),
    },
    outcome: {
      column: 'status',
      en: 'outcome, status, invocation status, error type',
      ko: '실행 결과, 상태, (에러|오류) (유형|종류)',
      open: true,
      values: {
        success: value('success, successful', '성공'),
        scriptThrewException: value('exception, uncaught exception, threw exception', '예외, 익셉션'),
        exceededResources: value(
          'exceeded resources, (exceed~|hit~) (the|) (resource|CPU|memory|) limit',
          '리소스 초과, (CPU|메모리|) 한도 초과, CPU 초과',
          'exceeded%',
        ),
        clientDisconnected: value('client disconnected, client disconnect', '클라이언트 연결 끊김'),
        internalError: value('internal error', '내부 오류'),
      },
    },
    dataCentre: dataCentreDimension('coloCode'),
  },
  drillDowns: ['worker', 'outcome', 'dataCentre'],
  names: [
    {
      en: '(worker|uncaught|) exceptions',
      ko: '워커 (예외|익셉션)',
      means: { where: [is('outcome', 'scriptThrewException')] },
    },
    {
      en: '(used|use|uses|using) the most (CPU|CPU time|CPU ms)',
      ko: 'CPU (시간|) (제일|가장|) 많이 (쓴|쓰는|먹는)',
      means: { show: ['cpuTotal'], by: ['worker'], order: { direction: 'desc' } },
    },
    {
      en: '(worker|workers) (error|failure)',
      ko: '(워커|worker|workers) (에러|오류|실패)',
      means: { show: ['errors', 'errorRate'] },
    },
    {
      en: '(worker|workers) (error|failure) rate',
      ko: '(워커|worker|workers) (에러율|오류율|실패율)',
      means: { show: ['errorRate'] },
    },
    { en: '(worker|workers) (CPU|CPU time)', ko: '워커 (CPU|CPU 시간)', means: { show: ['cpuTime'] } },
    {
      en: '(failing|erroring|broken) worker, worker (with|throwing|having) error',
      ko: '(에러|오류) (나는|난|있는) 워커, 워커 (에러|오류) (나는|난) (거|것)',
      means: { show: ['errors', 'errorRate'], by: ['worker'], having: [{ field: 'errors', op: 'over', values: [0] }] },
    },
    {
      en: '(busiest|most used|most called|most invoked) worker',
      ko: '(호출|요청) (많은|많이 된) 워커',
      means: { by: ['worker'], order: { direction: 'desc' } },
    },
  ],
  filler: {
    en: 'handle~, serve~, get~, got, throw~, threw, thrown, run~, ran, invoke~, use~, traffic',
    ko: '나~, 발생, 발생하~, 받~, 쓰~, 처리하~, 먹~, 터지~, 돌~, 돈, 트래픽',
  },
  examples: [
    { en: 'worker errors in the last 24 hours', ko: '최근 24시간 워커 에러' },
    { en: 'worker requests by worker this month', ko: '이번 달 워커 호출 워커별' },
    { en: 'p99 CPU time of the api-gateway worker', ko: 'api-gateway 워커 CPU 시간 p99' },
    { en: 'worker error rate today vs yesterday', ko: '오늘 워커 에러율 어제 대비' },
  ],
};
