// The words that several products share.
import type { Words } from '#libs/forms';

/** How people ask what a thing holds. */
export const HOLDS: Words = {
  en: 'contain~, hold~, include~, inside',
  ko: '들어 있~, 들어가 있~, 들었~, 들어간, 담긴, 포함된, 포함돼 있~, 포함되어 있~',
};

/** How people say that one thing is attached to another. */
export const ATTACHED: Words = {
  en: 'attached, connected, bound, linked, mapped, assigned, hooked up, associated',
  ko: '연결된, 연결돼 있~, 연결되어 있~, 물린, 물려 있~, 묶인, 묶여 있~, 잡힌, 매핑된, 등록된, 등록돼 있~',
};

/** "Are the tunnels OK?" asks for their status. Listing the healthy ones would hide the answer. */
export const HOW_IS_IT: Words = {
  en: 'ok, okay, fine, alive, working, green, all (good|up|healthy), up and running',
  ko: `살아 있~, 살았~, 멀쩡하~, 괜찮~, 정상 (동작|작동) (중|하~|), 정상 (이야|인가|인가요|인지|이에요),
    잘 (돌~|되~|붙어 있~)`,
};

export const HEALTHY: Words = { en: 'healthy, up, online', ko: '정상, 온라인, 헬시' };
export const DOWN: Words = {
  en: 'down, dead, offline, disconnected, critical, unreachable, (went|gone|go) down',
  ko: '중단, 다운, 다운되~, 죽~, 죽어 있~, 끊기~, 끊어지~, 끊겨 있~, 내려가~, 내려가 있~, 오프라인',
};
export const UNHEALTHY: Words = {
  en: 'unhealthy, broken, failing, (with|having|have|has) (a|any|) (problem|issue|trouble), in trouble',
  ko: '비정상, (문제|이상) (가|이|) (있~|생긴), 장애 (난|났~|중인|), 언헬시',
};

/** opsgate does not know which of Cloudflare's users is asking. */
export const ASKER: Words = { en: 'my, I, mine, myself, by me', ko: '내가, 제가, 내, 제, 나, 본인' };

/** Joins lists of words. The first gives the label. */
export function allOf(...lists: Words[]): Words {
  return { en: lists.map(({ en }) => en).join(', '), ko: lists.map(({ ko }) => ko).join(', ') };
}
