// Calls that opsgate itself refuses, and the reasons that it gives.
import { OpsError, type Phrase } from '#libs/base';
import type { CallClass } from '#libs/sources/kit';

/**
 * A call that opsgate does not allow. The rules throw it, and their caller hands it to the gate, which records the
 * refusal. `malformed` marks a mistake in the program, as opposed to a request for something forbidden.
 */
export class ForbiddenCall extends OpsError {
  readonly malformed: boolean;

  constructor(reason: Phrase, malformed = false) {
    super(reason, { code: 'forbidden', failure: 'refused' });
    this.malformed = malformed;
  }

  toCallClass(summary: string): CallClass<never> {
    return { class: 'forbidden', reason: this.phrase, malformed: this.malformed, summary };
  }
}

/** Makes the error for a mistake in a program. The detail is for the program's author, so it is not translated. */
export function malformed(detail: string): ForbiddenCall {
  return new ForbiddenCall({ en: detail, ko: `Cloudflare 호출 형식이 잘못되었습니다: ${detail}` }, true);
}

export const REASONS = {
  address: {
    en: 'Only plain Cloudflare API paths such as /zones are allowed: no full URL, dot segment, fragment or encoded character.',
    ko: '/zones 같은 Cloudflare API 경로만 호출할 수 있습니다. 전체 URL, 상대 경로(..), 프래그먼트, 인코딩된 문자는 허용하지 않습니다.',
  },
  sensitive: {
    en: 'opsgate never reads credentials, members, billing or stored data. Use the Cloudflare dashboard for that.',
    ko: 'opsgate는 자격 증명, 멤버, 결제 정보, 저장된 데이터를 조회하지 않습니다. Cloudflare 대시보드를 이용해 주세요.',
  },
  delete: {
    en: 'opsgate never deletes, except to take back a change of its own: say "undo" in the conversation that made it, or use Undo on its card. For anything else, use the Cloudflare dashboard.',
    ko: 'opsgate는 자신이 적용한 변경을 되돌릴 때 외에는 삭제하지 않습니다. 그 변경을 요청한 대화에서 "되돌려줘"라고 하거나 카드의 되돌리기를 이용하세요. 그 밖의 삭제는 Cloudflare 대시보드를 이용해 주세요.',
  },
  purge: {
    en: 'opsgate never purges a whole zone or host, or by a wildcard. Name the exact URLs or a cache tag, or a folder as in "purge everything under example.com/img/".',
    ko: 'opsgate는 존이나 호스트 전체, 와일드카드 단위로 캐시를 퍼지하지 않습니다. 정확한 URL이나 캐시 태그를 지정하거나, "example.com/img/ 밑으로 전부 퍼지"처럼 폴더를 지정해 주세요.',
  },
  write: {
    en: 'That is not one of the changes that opsgate can make. Use the Cloudflare dashboard for it.',
    ko: 'opsgate가 수행할 수 있는 변경이 아닙니다. Cloudflare 대시보드를 이용해 주세요.',
  },
  ruleset: {
    en: 'opsgate never replaces a whole ruleset, which would drop its other rules. Add one rule with POST /zones/{id}/rulesets/phases/{phase}/entrypoint/rules, or edit one with PATCH on its id under that path.',
    ko: '다른 규칙이 사라지므로 opsgate는 룰셋 전체를 교체하지 않습니다. POST /zones/{id}/rulesets/phases/{phase}/entrypoint/rules로 규칙 하나를 추가하거나, 그 아래의 규칙 ID에 PATCH를 보내 수정해 주세요.',
  },
  phase: {
    en: "opsgate changes only a zone's own cache rules, redirects and custom WAF rules. Use the Cloudflare dashboard for other rules.",
    ko: 'opsgate는 존의 캐시 규칙, 리다이렉트, WAF 사용자 지정 규칙만 변경합니다. 다른 규칙은 Cloudflare 대시보드를 이용해 주세요.',
  },
  rateLimit: {
    en: 'opsgate adds a rate limit only from a path and a rate, and edits none. Ask for "rate limit /login on example.com to 20 requests per 10 seconds", or call cloudflare.rateLimit({on, path, requests, perSeconds}). Use the Cloudflare dashboard for other rules.',
    ko: 'opsgate는 경로와 한도로만 레이트 리밋을 추가하며 기존 규칙은 수정하지 않습니다. "example.com /login 10초에 20회로 레이트 리밋 걸어줘"처럼 요청하거나 cloudflare.rateLimit({on, path, requests, perSeconds})를 호출하세요. 다른 규칙은 Cloudflare 대시보드를 이용해 주세요.',
  },
  mutation: {
    en: 'Only GraphQL queries are allowed, never mutations or subscriptions.',
    ko: 'GraphQL은 조회(query)만 허용합니다. mutation과 subscription은 실행하지 않습니다.',
  },
} satisfies Record<string, Phrase>;
