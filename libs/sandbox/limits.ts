import type { Phrase } from '#libs/base';
import type { Ending } from './job.ts';

const KB = 1024;
const MB = 1024 * KB;

export const DEFAULT_LIMITS = {
  codeBytes: 512 * KB,
  cpuMs: 5_000,
  /** A child process is killed this long after `cpuMs`, because the engine cannot be interrupted in a built-in call. */
  killGraceMs: 2_000,
  /** The time from the call to `run` until the end. It includes waiting for host calls and for a free child. */
  wallMs: 300_000,
  memoryBytes: 128 * MB,
  callsInFlight: 1_000,
  calls: 5_000,
  /** The size of one call's arguments. */
  argumentBytes: MB,
  /** The size of one call's result. */
  resultBytes: 16 * MB,
  /**
   * The total size of all calls' arguments. Their results, which the parent holds until the run ends, have a separate
   * limit of the same size.
   */
  trafficBytes: 64 * MB,
  outputBytes: 8 * MB,
  consoleBytes: 256 * KB,
};
export type Limits = typeof DEFAULT_LIMITS;

const size = (bytes: number): string => (bytes >= MB ? `${round(bytes / MB)} MB` : `${round(bytes / KB)} KB`);
const round = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 2 });

const REASONS = {
  code: ({ codeBytes }) => ({
    en: `The program is longer than ${size(codeBytes)}. Shorten it.`,
    ko: `프로그램이 길이 한도(${size(codeBytes)})를 넘었습니다. 더 짧게 작성해 주세요.`,
  }),
  cpu: ({ cpuMs }) => ({
    en: `The program computed for more than ${round(cpuMs / 1000)} s. Check for an endless loop, or work on less data.`,
    ko: `프로그램이 연산 시간 한도(${round(cpuMs / 1000)}초)를 넘었습니다. 무한 루프가 없는지 확인하거나 데이터를 줄여 주세요.`,
  }),
  wall: ({ wallMs }) => ({
    en: `The program did not finish within ${round(wallMs / 1000)} s. Narrow the question, or try again later.`,
    ko: `프로그램이 ${round(wallMs / 1000)}초 안에 끝나지 않았습니다. 범위를 좁히거나 잠시 후 다시 시도해 주세요.`,
  }),
  memory: ({ memoryBytes }) => ({
    en: `The program needed more than ${size(memoryBytes)} of memory. Keep less data at a time.`,
    ko: `프로그램이 메모리 한도(${size(memoryBytes)})를 넘었습니다. 한 번에 다루는 데이터를 줄여 주세요.`,
  }),
  stack: () => ({
    en: 'The program ran out of stack. Check for endless recursion or data that is nested too deeply.',
    ko: '프로그램이 스택 한도를 넘었습니다. 끝나지 않는 재귀 호출이나 너무 깊이 중첩된 데이터가 없는지 확인해 주세요.',
  }),
  calls_in_flight: ({ callsInFlight }) => ({
    en: `The program made more than ${round(callsInFlight)} calls at once. Await them in smaller batches.`,
    ko: `프로그램이 동시 호출 한도(${round(callsInFlight)}건)를 넘었습니다. 더 작은 묶음으로 나누어 호출해 주세요.`,
  }),
  calls: ({ calls }) => ({
    en: `The program made more than ${round(calls)} calls. Narrow the question, or fetch more with each call.`,
    ko: `프로그램이 호출 한도(${round(calls)}건)를 넘었습니다. 범위를 좁히거나 한 번에 더 많이 조회해 주세요.`,
  }),
  arguments: ({ argumentBytes }) => ({
    en: `The arguments of one call were larger than ${size(argumentBytes)}. Send less with each call.`,
    ko: `호출 한 건의 인자가 크기 한도(${size(argumentBytes)})를 넘었습니다. 나누어 보내 주세요.`,
  }),
  result: ({ resultBytes }) => ({
    en: `One call returned more than ${size(resultBytes)}. Ask for fewer rows or fields.`,
    ko: `호출 한 건의 결과가 크기 한도(${size(resultBytes)})를 넘었습니다. 조회할 행이나 필드를 줄여 주세요.`,
  }),
  traffic: ({ trafficBytes }) => ({
    en: `The program's calls moved more than ${size(trafficBytes)} in all. Ask for fewer rows or fields.`,
    ko: `프로그램이 주고받은 데이터가 한도(${size(trafficBytes)})를 넘었습니다. 조회할 행이나 필드를 줄여 주세요.`,
  }),
  output: ({ outputBytes }) => ({
    en: `The program returned more than ${size(outputBytes)}. Return a summary, or fewer rows or fields.`,
    ko: `프로그램의 반환값이 크기 한도(${size(outputBytes)})를 넘었습니다. 요약하거나 행과 필드를 줄여 주세요.`,
  }),
  console: ({ consoleBytes }) => ({
    en: `The program logged more than ${size(consoleBytes)}. Log less, and return the data instead.`,
    ko: `프로그램의 로그가 크기 한도(${size(consoleBytes)})를 넘었습니다. 로그를 줄이고 데이터는 반환해 주세요.`,
  }),
  aborted: () => ({
    en: 'The program was stopped before it finished. Ask again.',
    ko: '프로그램이 끝나기 전에 중단되었습니다. 다시 요청해 주세요.',
  }),
  crashed: () => ({
    en: 'The sandbox failed while running the program. Ask again, and tell an admin if it happens again.',
    ko: '프로그램을 실행하던 중 샌드박스에 문제가 생겼습니다. 다시 요청해 보고, 반복되면 관리자에게 알려 주세요.',
  }),
} satisfies Record<string, (limits: Limits) => Phrase>;

export type Limit = keyof typeof REASONS;

export function stopped(limit: Limit, limits: Limits): Ending {
  return { kind: 'stopped', limit, reason: REASONS[limit](limits) };
}
