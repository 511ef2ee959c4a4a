import { OpsError } from '#libs/errors';
import type { Ending } from '#libs/sandbox';

/** Why a program gave neither a value nor a plan, for the asker. */
export function errorOf(ending: Extract<Ending, { kind: 'threw' | 'stopped' | 'paused' }>): OpsError {
  if (ending.kind === 'stopped') return new OpsError(ending.reason, { code: 'program_limit' });
  if (ending.kind === 'paused') throw new Error('A program paused with nothing planned');
  if (ending.cause instanceof OpsError) return ending.cause;
  return new OpsError(
    { en: `The program failed: ${ending.message}`, ko: `프로그램 실행에 실패했습니다: ${ending.message}` },
    { code: 'program_threw' },
  );
}
