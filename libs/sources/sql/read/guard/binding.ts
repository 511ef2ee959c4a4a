import { z } from 'zod';
import { CONCEALED } from '#libs/privacy';
import type { Run } from '#libs/sources/kit';
import { MAX_VALUE_CHARS, MAX_VALUES } from '../../catalog/limits.ts';
import type { Grammar, Scalar, Token } from './grammar.ts';
import { mistake } from './refusals.ts';

const Value = z.union([z.string().max(MAX_VALUE_CHARS), z.number(), z.boolean(), z.null()]);
const Parameters = z.array(z.union([Value, z.array(Value)])).max(MAX_VALUES);

const isRounded = (value: Scalar): boolean => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

const concealedIn = (value: Scalar): string[] => (typeof value === 'string' && value.match(CONCEALED)) || [];

/** Gives each parameter its value. A string literal that contains a `[PII_…]` token also becomes a parameter. */
export async function bind(tokens: Token[], given: unknown, grammar: Grammar, reveal: Run['reveal']): Promise<Token[]> {
  const parameters = Parameters.safeParse(given ?? []);
  if (!parameters.success) throw badParameters();

  const wanted = tokens.map((token, index) => {
    if (token.kind === 'parameter') return valuesFor(token, parameters.data, isWholeList(tokens, index));
    return token.kind === 'string' && concealedIn(token.text).length > 0 ? [grammar.unquote(token.text)] : [];
  });
  if (wanted.flat().length > MAX_VALUES) throw badParameters();

  const concealed = new Set(wanted.flat().flatMap(concealedIn));
  if (concealed.size > MAX_VALUES) throw badParameters();
  const revealed = new Map(await Promise.all([...concealed].map(async (one) => [one, await reveal(one)] as const)));
  const restore = (value: Scalar): Scalar =>
    typeof value === 'string' ? value.replace(CONCEALED, (one) => revealed.get(one) ?? unknownToken(one)) : value;

  return tokens.map((token, index) => {
    const values = wanted[index] ?? [];
    const restored = values.flatMap(concealedIn).length > 0;
    return values.length === 0 ? token : { ...token, bound: { values: values.map(restore), restored } };
  });
}

function isWholeList(tokens: Token[], index: number): boolean {
  const around = [index - 2, index - 1, index + 1].map((at) => tokens[at]?.text);
  return around.join('').toUpperCase() === 'IN()';
}

function valuesFor({ text }: Token, parameters: z.infer<typeof Parameters>, takesList: boolean): Scalar[] {
  const value = parameters[Number(text.slice(1)) - 1];
  if (value === undefined) {
    throw mistake(
      `${text} has no value. Pass values in an array: sql.query(text, [first, second]).`,
      `${text}에 해당하는 값이 없습니다. sql.query(text, [first, second])처럼 배열로 전달하세요.`,
    );
  }
  if ([value].flat().some(isRounded)) {
    throw mistake(
      `${text} is a whole number past 2^53, whose last digits JavaScript has lost. Pass it as a string, as rows give it.`,
      `${text} 값은 2^53보다 큰 정수여서 JavaScript에서 끝자리가 손실되었습니다. 조회 결과에서처럼 문자열로 전달하세요.`,
    );
  }
  if (!Array.isArray(value)) return [value];
  if (takesList && value.length > 0) return value;
  throw mistake(
    `${text} is a list. Use it as IN (${text}), with at least one value.`,
    `${text} 값은 목록입니다. 값을 하나 이상 넣어 IN (${text}) 형태로 쓰세요.`,
  );
}

function badParameters(): Error {
  const [values, chars] = [MAX_VALUES, MAX_VALUE_CHARS].map((limit) => limit.toLocaleString('en'));
  return mistake(
    `Parameters are an array of up to ${values} values: numbers, booleans, null, strings of up to ${chars} characters, or lists of these.`,
    `파라미터는 값 ${values}개 이하의 배열이어야 합니다. 숫자, 불리언, null, ${chars}자 이하의 문자열 또는 그 목록을 쓸 수 있습니다.`,
  );
}

function unknownToken(token: string): never {
  throw mistake(
    `${token} is not a token of this conversation, or has expired. Query the value again.`,
    `${token} 토큰은 이 대화의 것이 아니거나 만료되었습니다. 값을 다시 조회하세요.`,
  );
}
