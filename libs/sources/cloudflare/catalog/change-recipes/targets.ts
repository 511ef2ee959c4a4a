// Finds the zones that a change is about. Unlike a question, a change never falls back on a default zone.
import { z } from 'zod';
import { OpsError, refusal, type Phrase } from '#libs/base';
import type { Zone } from '../api.ts';
import { resolveFormScope, type ScopedZone } from '../forms/scope.ts';
import { Name } from '../kit/scope.ts';
import { listed } from '../kit/wording.ts';
import { askBack, type Planner } from './define.ts';

const MAX_NAMED_ZONES = 2_000;

/** Zone or host names, or the whole fleet. */
export const ChangeScope = z.union([z.literal('all'), z.array(Name).min(1).max(MAX_NAMED_ZONES)]);
export type ChangeScope = z.infer<typeof ChangeScope>;

/** The zones of a scope, each with the hosts that were named in it. With no scope, only an account of one zone is clear. */
export async function scopedZones(planner: Planner, scope: ChangeScope | undefined): Promise<ScopedZone[]> {
  if (scope === 'all') planner.forgetZones();
  const { zones } = await resolveFormScope(planner.api, { scope: scope ?? 'all' });
  if (zones.length === 1) return zones;
  if (scope !== undefined) return withoutProtected(planner, zones);
  throw askBack(
    'On which zone? A change needs its name, such as "on example.com".',
    '어느 존에 적용할까요? 변경에는 "example.com에"처럼 존 이름이 필요합니다.',
  );
}

/** For a change that cannot be narrowed to a host. Someone who names a host may not expect it to reach the others. */
export async function wholeZones(planner: Planner, scope: ChangeScope | undefined): Promise<Zone[]> {
  const zones = await scopedZones(planner, scope);
  const narrowed = zones.find(({ hosts }) => hosts.length > 0);
  if (!narrowed) return zones;
  const { name, hosts } = narrowed;
  throw askBack(
    `That applies to a whole zone, and ${hosts[0]} is only a host of ${name}. If you mean all of ${name}, ask again with that name.`,
    `존 전체에 적용되는 변경인데 ${hosts[0]} 이름은 ${name} 존의 호스트입니다. ${name} 존 전체에 적용하려면 그 이름으로 다시 요청해 주세요.`,
  );
}

/** One protected zone would have the whole plan refused, so a change to several leaves such zones out and says so. */
function withoutProtected<Target extends Zone>(planner: Planner, zones: Target[]): Target[] {
  const isProtected = ({ name }: Zone): boolean => planner.protectedZones.includes(name);
  const names = zones.filter(isProtected).map(({ name }) => name);
  // With none left, the approval service's refusal says it best.
  if (names.length === zones.length) return zones;
  noteLeftOut(planner, names, { en: 'protected zones take no change', ko: '보호된 존은 변경하지 않습니다' });
  return zones.filter((zone) => !isProtected(zone));
}

export function noteLeftOut({ api }: Planner, names: string[], why: Phrase): void {
  if (names.length === 0) return;
  const { en, ko } = listed(names);
  api.run.notice({ en: `Left out, because ${why.en}: ${en}.`, ko: `제외했습니다(${why.ko}): ${ko}` }, 'first');
}

export function nothingToChange({ en, ko }: Phrase): OpsError {
  return refusal('nothing_to_change', {
    en: `${en}, so there is nothing to change.`,
    ko: `${ko}. 변경할 것이 없습니다.`,
  });
}
