import { z } from 'zod';
import { SETTINGS, type Setting } from '../account/settings.ts';
import type { Zone } from '../account/zones.ts';
import { recordDefences } from '../analytics/defences.ts';
import { parseInput, ApiError, success } from '../http/reply.ts';
import { zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { timestamp } from '../../synthetic/time.ts';
import { logChange } from './audit.ts';

const One = z.object({ value: z.unknown() });
const Many = z.object({ items: z.array(One.extend({ id: z.string() })).min(1) });

function findSetting({ settings }: Zone, id = ''): Setting {
  const setting = Object.hasOwn(settings, id) ? settings[id] : undefined;
  if (setting === undefined) throw new ApiError(400, 1003, `Undefined zone setting: ${id}`);
  return setting;
}

/** Changes all of the settings or none. */
function change(zone: Zone, call: ApiCall, items: { id?: string; value: unknown }[]): Setting[] {
  const changes = items.map(({ id, value }) => {
    const before = findSetting(zone, id);
    if (!before.editable) throw new ApiError(400, 1015, `Not allowed to edit setting for ${id}`);
    if (!SETTINGS[before.id]?.accepts.safeParse(value).success) {
      throw new ApiError(400, 1007, `Invalid value for zone setting ${id}`);
    }
    return { before, after: { ...before, value, modified_on: timestamp(call.now) } };
  });
  for (const { before, after } of changes) {
    zone.settings[after.id] = after;
    logChange(call, { product: 'settings', resourceType: 'zone_setting', resourceId: after.id, zone, before, after });
  }
  recordDefences(zone, call.now);
  return changes.map(({ after }) => after);
}

export const settingRoutes: Route[] = [
  zoneRoute('GET', '/settings', 'settings:read', (zone) =>
    success(Object.values(zone.settings).filter(({ id }) => id !== 'ssl_automatic_mode')),
  ),
  zoneRoute('GET', '/settings/:id', 'settings:read', (zone, { params }) => success(findSetting(zone, params.id))),
  zoneRoute('PATCH', '/settings', 'settings:write', (zone, call) =>
    success(change(zone, call, parseInput(Many, call.body, 1007).items)),
  ),
  zoneRoute('PATCH', '/settings/:id', 'settings:write', (zone, call) =>
    success(change(zone, call, [{ id: call.params.id, value: parseInput(One, call.body, 1007).value }])[0]),
  ),
];
