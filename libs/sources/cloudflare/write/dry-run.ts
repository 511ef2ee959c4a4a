// Dry runs, in which Cloudflare checks a rule change without making it. They find a bad expression before approval.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { without } from '../catalog/actions/definition.ts';
import { isRefusal } from '../catalog/errors.ts';
import type { HttpReply, HttpRequest } from '../read/http/client.ts';
import { openEnvelope } from '../read/http/envelope.ts';
import { maskSecrets } from '../read/http/mask.ts';
import { impossibleChange, type Write } from './procedure.ts';

/** The only routes that support `dry_run`. Any other route ignores the parameter, and would make the change. */
const RULESET_ROUTE = /^\/zones\/[\w-]+\/rulesets(?:\/[\w-]+\/rules(?:\/[\w-]+)?)?$/;

declare const harmless: unique symbol;
/** A write that Cloudflare checks but does not apply. Only `dryRunOf` creates this type. */
export type DryRun = HttpRequest & { readonly [harmless]: true };

/** Turns a write into a dry run. Returns undefined when Cloudflare has no dry run for the write. */
export function dryRunOf({ method, path, body }: Write): DryRun | undefined {
  if (!RULESET_ROUTE.test(path)) return undefined;
  // The position is left out, since it may count rules that earlier steps have not added yet.
  const request: HttpRequest = {
    method,
    path,
    query: { dry_run: ['true'] },
    body: body && without(body, ['position']),
  };
  return request as DryRun;
}

/**
 * Masks the errors of a dry run. Cloudflare quotes a faulty expression, which may hold a secret hidden from the asker.
 */
const Faults = z.looseObject({
  errors: z.array(z.looseObject({ message: z.string().transform(maskExpression) })),
});

function maskExpression(expression: string): string {
  return (maskSecrets({ expression }) as { expression: string }).expression;
}

/** Throws unless the reply to a dry run says that the write would pass, and that nothing was stored. */
export function requirePassed(reply: HttpReply, permission: string): void {
  if (resultIn({ ...reply, body: Faults.safeParse(reply.body).data ?? reply.body }, permission) === null) return;
  throw new OpsError(
    {
      en: 'Cloudflare answered a dry run as if it had made the change. Look at the rules in the dashboard, and ask an admin whether something on the way to Cloudflare drops query strings.',
      ko: 'Cloudflare가 사전 검증 요청에 변경을 적용한 것처럼 응답했습니다. 대시보드에서 규칙을 확인하고, Cloudflare로 가는 경로에서 쿼리 문자열이 빠지지 않는지 관리자에게 확인을 요청하세요.',
    },
    { code: 'dry_run_ignored' },
  );
}

function resultIn(reply: HttpReply, permission: string): unknown {
  if (reply.status === 204) return null;
  try {
    return openEnvelope(reply, permission).result ?? null;
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const { en, ko } = error.phrase;
    throw impossibleChange(
      `A dry run shows that this change of a rule would fail. ${en}`,
      `사전 검증 결과 이 규칙 변경은 실패합니다. ${ko}`,
    );
  }
}
