// Checks the shape of Cloudflare's replies.
import { z } from 'zod';
import { OpsError } from '#libs/base';

/** A schema for a field that an answer can do without. A missing value, or a value of the wrong type, becomes null. */
export function lenient<Value>(schema: z.ZodType<Value>): z.ZodType<Value | null> {
  return schema.nullable().default(null).catch(null);
}

export const Text = lenient(z.string());

export function parse<Value>(schema: z.ZodType<Value>, reply: unknown): Value {
  const parsed = schema.safeParse(reply);
  if (parsed.success) return parsed.data;
  const field = parsed.error.issues[0]?.path.join('.') || 'result';
  throw new OpsError(
    {
      en: `Cloudflare's reply has an unexpected shape at "${field}". An admin can inspect it with opsgate probe.`,
      ko: `Cloudflare 응답의 "${field}" 형식이 예상과 다릅니다. 관리자가 opsgate probe로 확인할 수 있습니다.`,
    },
    { code: 'cloudflare_shape' },
  );
}
