// The errors that any server can cause, worded once for all sources. `title` names the instance.
import { OpsError, refusal, type Phrase } from '#libs/base';

/** A variable or a line of `opsgate.yaml` is wrong. The message names the setting, and never quotes its value. */
export function invalidSettings(message: Phrase | string): OpsError {
  return new OpsError(message, { code: 'settings_invalid' });
}

/**
 * The error for a server that is unavailable. `detail` is a status or a system code, never an address or a credential.
 */
export function unreachable(title: string, detail: string, retryAfterMs?: number): OpsError {
  return new OpsError(
    {
      en: `${title} is unavailable (${detail}). Ask again shortly; if it lasts, an admin should check the server.`,
      ko: `${title} 서버를 사용할 수 없습니다(${detail}). 잠시 후 다시 요청하고, 계속되면 관리자에게 서버 확인을 요청하세요.`,
    },
    { code: 'source_unavailable', retryable: true, retryAfterMs },
  );
}

export function timeout(title: string): OpsError {
  return new OpsError(
    {
      en: `${title} did not answer in time. Ask about a shorter period or fewer things, or try again shortly.`,
      ko: `${title} 서버가 제한 시간 안에 응답하지 않았습니다. 기간이나 대상을 줄이거나 잠시 후 다시 요청해 주세요.`,
    },
    { code: 'source_timeout', retryable: true },
  );
}

export function unauthorized(title: string, detail: string, variables: string): OpsError {
  return refusal('source_unauthorized', {
    en: `${title} refused access (${detail}). An admin should check ${variables}.`,
    ko: `${title} 서버가 접근을 거부했습니다(${detail}). 관리자가 ${variables} 설정을 확인해야 합니다.`,
  });
}

export function redirected(title: string, variable: string): OpsError {
  return refusal('source_redirected', {
    en: `${title} answered with a redirect, which opsgate never follows. An admin should set ${variable} to the final address, and check its credentials.`,
    ko: `${title} 서버가 리다이렉트로 응답했으며 opsgate는 이를 따라가지 않습니다. 관리자가 ${variable} 값을 최종 주소로 설정하고 인증 정보를 확인해야 합니다.`,
  });
}

/**
 * The error for a reply in an unknown format. It is retryable, because a proxy sends such replies while the server
 * behind it restarts.
 */
export function unrecognized(title: string, detail: string, variable: string): OpsError {
  return new OpsError(
    {
      en: `${title} gave a reply that I do not know (${detail}), so I give no figures. An admin should check ${variable} and the server's version.`,
      ko: `${title} 응답이 예상한 형식과 달라(${detail}) 수치를 제시하지 않습니다. 관리자가 ${variable} 설정과 서버 버전을 확인해야 합니다.`,
    },
    { code: 'unexpected_shape', retryable: true },
  );
}

export function rejected(title: string, reason: string): OpsError {
  return new OpsError(
    { en: `${title} rejected the query: ${reason}`, ko: `${title} 서버가 쿼리를 거부했습니다: ${reason}` },
    { code: 'query_rejected' },
  );
}

export function tooLarge(title: string, megabytes: number): OpsError {
  return new OpsError(
    {
      en: `The reply of ${title} is over ${megabytes} MB. Filter, aggregate or shorten the period.`,
      ko: `${title} 응답이 ${megabytes}MB를 넘습니다. 조건을 좁히거나 집계하거나 기간을 줄여 주세요.`,
    },
    { code: 'reply_too_large' },
  );
}
