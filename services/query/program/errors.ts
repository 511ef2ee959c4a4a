import { OpsError } from '#libs/base';
import type { ProgramResult } from '#libs/sandbox';

/** Builds the error that tells the asker why a program gave neither a value nor a plan. */
export function programError(result: Extract<ProgramResult, { kind: 'threw' | 'stopped' | 'paused' }>): OpsError {
  if (result.kind === 'stopped')
    return new OpsError(result.reason, { code: 'program_limit', retryable: result.limit === 'crashed' });
  if (result.kind === 'paused') throw new Error('A program paused with nothing planned');
  if (result.cause instanceof OpsError) return result.cause;
  return new OpsError(
    { en: `The program failed: ${result.message}`, ko: `프로그램 실행에 실패했습니다: ${result.message}` },
    { code: 'program_threw' },
  );
}

/** Matches the text that a template literal prints when a field is missing, such as "undefined" or "NaN". */
const BROKEN_TEXT = /(?<![\w'"`.-])(?:NaN|undefined|Infinity)(?![\w'"`-])|\[object Object\]/;

/** Returns an error if a model's program ran to its end but its value cannot be shown. */
export function valueError(value: unknown): OpsError | undefined {
  if (value === undefined || value === null) {
    return new OpsError(
      { en: 'The program returned nothing.', ko: '프로그램이 아무 값도 반환하지 않았습니다.' },
      { code: 'no_value' },
    );
  }
  const headline = typeof value === 'object' && 'headline' in value ? value.headline : value;
  const broken = typeof headline === 'string' && BROKEN_TEXT.exec(headline)?.[0];
  if (!broken) return undefined;
  return new OpsError(
    {
      en: `The headline says ${broken}, so the program used a field that is not there. If the data really says that, quote it.`,
      ko: `프로그램이 없는 값을 사용해 답변에 ${broken} 문자열이 들어갔습니다.`,
    },
    { code: 'headline_broken' },
  );
}
