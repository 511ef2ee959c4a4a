import { messageOf, OpsError } from '#libs/errors';
import type { DatabasePolicy } from '../catalog/policy.ts';
import type { Driver } from './driver.ts';

/** The driver's error is never kept as a cause: it holds the SQL, its values and sometimes a row. */
export function failureOf(
  error: unknown,
  driver: Driver,
  { policy, touchesPersonal }: { policy: DatabasePolicy; touchesPersonal: boolean },
): OpsError {
  const diagnosis = driver.diagnose(error);
  if (!diagnosis || diagnosis.kind === 'connection') return unreachable(diagnosis?.code ?? codeOf(error));
  if (diagnosis.kind === 'timeout') return timedOut(policy.timeoutSeconds);
  if (touchesPersonal && !diagnosis.isAboutNames) return withheld(diagnosis.code);

  const message = messageOf(error);
  return new OpsError(
    { en: `The database rejected the query: ${message}`, ko: `데이터베이스가 쿼리를 거부했습니다: ${message}` },
    { code: 'sql_rejected' },
  );
}

function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : 'no answer';
}

function unreachable(code: string): OpsError {
  return new OpsError(
    {
      en: `The database cannot be reached (${code}). Try again, or ask an admin to check the server and SQL_URL.`,
      ko: `데이터베이스에 연결할 수 없습니다(${code}). 다시 시도하거나 관리자에게 서버와 SQL_URL을 확인해 달라고 요청하세요.`,
    },
    { code: 'sql_unreachable' },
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
