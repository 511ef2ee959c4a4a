import { messageOf, OpsError, type Phrase } from '#libs/base';
import type { DatabasePolicy } from '../catalog/policy.ts';
import type { Driver } from './driver/index.ts';
import { LockWait } from './driver/locks.ts';
import { remedyFor } from './remedies.ts';

/** What the server's message about a query could give away. */
export interface Exposure {
  touchesPersonal: boolean;
  /** Called with the value that the server's message quotes, if there is one. */
  onQuote?: (value: string) => void;
}

/**
 * Turns a driver's error into an `OpsError`. The original is never kept as the cause, because it holds the SQL, its
 * values and sometimes a row.
 */
export function toOpsError(
  error: unknown,
  driver: Driver,
  { policy, touchesPersonal, onQuote }: Exposure & { policy: DatabasePolicy },
): OpsError {
  if (error instanceof LockWait) return locked(error);
  const diagnosis = driver.diagnose(error);
  if (!diagnosis || diagnosis.kind === 'connection')
    return unreachable(diagnosis?.code ?? errorCode(error), messageOf(error));
  if (diagnosis.kind === 'timeout') return timedOut(policy.timeoutSeconds);
  if (touchesPersonal && !diagnosis.isAboutNames) return withheld(diagnosis.code);

  const message = messageOf(error);
  const quoted = diagnosis.isAboutNames ? undefined : /["'](.*)["']/s.exec(message)?.[1];
  if (quoted) onQuote?.(quoted);
  return new OpsError(
    { en: `The database rejected the query: ${message}`, ko: `데이터베이스가 쿼리를 거부했습니다: ${message}` },
    { code: 'sql_rejected' },
  );
}

function errorCode(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : 'no answer';
}

function unreachable(code: string, message: string): OpsError {
  const { en, ko } = remedyFor(message);
  return new OpsError(
    { en: `The database cannot be reached (${code}). ${en}`, ko: `데이터베이스에 연결할 수 없습니다(${code}). ${ko}` },
    { code: 'sql_unreachable' },
  );
}

function locked({ holders, queued }: LockWait): OpsError {
  const pids = (list: number[]): string => `pid ${list.join(', ')}`;
  const who: Phrase =
    holders.length > 0
      ? { en: `It is held by ${pids(holders)}.`, ko: `${pids(holders)} 세션이 잠금을 잡고 있습니다.` }
      : {
          en: 'The server does not show this account who holds it.',
          ko: '이 계정으로는 누가 잠금을 잡고 있는지 볼 수 없습니다.',
        };
  const line: Phrase =
    queued.length > 0
      ? { en: ` The query is in line behind ${pids(queued)}.`, ko: ` 쿼리는 ${pids(queued)} 세션 뒤에서 대기했습니다.` }
      : { en: '', ko: '' };
  return new OpsError(
    {
      en: `The query gave up waiting for a lock. ${who.en}${line.en} Ask again once the lock is released.`,
      ko: `쿼리가 잠금을 기다리다 중단되었습니다. ${who.ko}${line.ko} 잠금이 풀린 뒤 다시 요청하세요.`,
    },
    { code: 'sql_locked' },
  );
}

function timedOut(seconds: number): OpsError {
  return new OpsError(
    {
      en: `The database stopped the query after ${seconds} s. Narrow it, such as by time or by an indexed column.`,
      ko: `데이터베이스가 ${seconds}초 만에 쿼리를 중단했습니다. 기간이나 인덱스가 있는 컬럼으로 범위를 좁혀 주세요.`,
    },
    { code: 'sql_timeout' },
  );
}

function withheld(code: string): OpsError {
  return new OpsError(
    {
      en: `The database rejected the query (${code}). Its message is withheld because it may quote personal data. Check the types in casts, comparisons and parameters.`,
      ko: `데이터베이스가 쿼리를 거부했습니다(${code}). 오류 메시지는 개인정보가 들어 있을 수 있어 표시하지 않습니다. 형 변환, 비교, 파라미터의 타입을 확인하세요.`,
    },
    { code: 'sql_rejected' },
  );
}
