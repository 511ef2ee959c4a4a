// Sets one setting on named zones, on the fleet, or on the zones that a list form finds.
import { z } from 'zod';
import { checkForm, sayForm } from '#libs/forms';
import { Condition } from '#libs/messages';
import { readListWithMatches } from '#libs/sources/kit';
import { SETTING_NAMES } from '../actions/setting.ts';
import type { Zone } from '../api.ts';
import { zones as zoneList } from '../forms/resources/zones.ts';
import { changeRecipe, type Planner } from './define.ts';
import { ChangeScope, nothingToChange, wholeZones } from './targets.ts';

export const setSetting = changeRecipe({
  name: 'zone.set',
  example: { en: 'set min TLS 1.2 on every zone below it', ko: '최소 TLS 1.2 미만인 존 전부 1.2로 올려줘' },
  params: z.strictObject({
    setting: z.enum(['ssl', ...SETTING_NAMES]),
    value: z.string(),
    scope: ChangeScope.optional(),
    /** Conditions of the list of zones. */
    where: z.array(Condition).min(1).optional(),
  }),
  async plan(planner, { setting, value, scope, where }) {
    const inScope = await wholeZones(planner, scope ?? (where && 'all'));
    const zones = where ? await meeting(planner, inScope, where) : inScope;
    return Promise.all(zones.map(({ id }) => planner.patch(`/zones/${id}/settings/${setting}`, { value })));
  },
});

async function meeting({ api }: Planner, zones: Zone[], where: Condition[]): Promise<Zone[]> {
  const { form } = checkForm({ of: zoneList.name, scope: zones.map(({ id }) => id), where, count: true }, [zoneList]);
  const { matches } = await readListWithMatches(api, zoneList, form, api.run);
  if (matches.length > 0) return matches.map(({ thing }) => thing.zone);
  const say = (language: 'en' | 'ko'): string => sayForm({ of: form.of, where: form.where }, zoneList, language);
  throw nothingToChange({ en: `No zone fits "${say('en')}"`, ko: `"${say('ko')}"에 해당하는 존이 없습니다` });
}
