// Warnings for a zone that is pending, paused or hosted elsewhere, where a change may have no effect.
import type { ZoneFacts } from './live-state.ts';
import type { Warning } from './procedure.ts';

/** Warns when a zone is not active. Cloudflare accepts changes to such a zone, but they have no effect. */
export function notActive({ name, status }: ZoneFacts): Warning | undefined {
  if (status === 'active') return undefined;
  return {
    en: `The zone ${name} is not active (${status}): its names are answered from elsewhere, so this has no effect until the zone is active.`,
    ko: `${name} 존은 활성 상태가 아닙니다(${status}). 이 존의 이름에는 다른 곳에서 응답하므로, 존이 활성화될 때까지 이 변경은 효과가 없습니다.`,
  };
}

/**
 * Warns when a change that acts in Cloudflare's proxy has no effect, because the zone is paused or not active. A paused
 * zone still answers DNS queries.
 */
export function notProxying(zone: ZoneFacts): Warning | undefined {
  if (zone.status !== 'active' || !zone.paused) return notActive(zone);
  return {
    en: `The zone ${zone.name} is paused: visitors go straight to the origin, whose address is public. The proxy, cache and rules have no effect until it is resumed.`,
    ko: `${zone.name} 존은 일시 중지 상태입니다. 오리진 주소가 공개되고 방문자가 오리진에 바로 접속하므로, 다시 시작할 때까지 프록시, 캐시, 규칙은 효과가 없습니다.`,
  };
}

/** Warns about changing a record in a zone whose DNS is hosted by another provider. */
export function partialSetup({ name, type }: ZoneFacts): Warning | undefined {
  if (type !== 'partial') return undefined;
  return {
    en: `Another provider answers the DNS of ${name}. A record here has an effect only for a name that points to Cloudflare there.`,
    ko: `${name} 존의 DNS는 다른 제공업체가 응답합니다. 그곳에서 Cloudflare를 가리키는 이름에만 여기의 레코드가 적용됩니다.`,
  };
}
