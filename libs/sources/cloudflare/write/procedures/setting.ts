// What every change of one zone setting shares: reading it, the diff, the write, and the write that puts it back.
import { z } from 'zod';
import type { Phrase } from '#libs/base';
import type { ActionDefinition } from '../../catalog/actions/definition.ts';
import type { LiveState, ZoneFacts } from '../live-state.ts';
import { impossibleChange, type Procedure, type Resource, type Warning, type Write } from '../procedure.ts';
import { notProxying } from '../zone-warnings.ts';

export const SettingRow = z.looseObject({
  value: z.string(),
  editable: z.boolean().nullish(),
  modified_on: z.string().nullish(),
});

export const settingPath = (zoneId: string, id: string): string => `/zones/${zoneId}/settings/${id}`;

interface SettingChange<Args> {
  action: ActionDefinition<Args>;
  /** Cloudflare's id of the setting, and the value to give it. */
  setting(args: Args): { id: string; value: string };
  /** Whether the present value already is what was asked for. By default it must be equal. */
  isMet?(present: string, args: Args): boolean;
  /** What the card says even if the setting already has the value. */
  warningsInPlace?(args: Args): Phrase[];
  title(zone: string, args: Args): Phrase;
  warnings(args: Args, now: { live: LiveState; zone: ZoneFacts; value: string }): Promise<(Warning | false)[]>;
}

export function settingProcedure<Args extends { zoneId: string }>(change: SettingChange<Args>): Procedure<Args> {
  const pathOf = (args: Args): string => settingPath(args.zoneId, change.setting(args).id);

  function toResource(result: unknown, args: Args): Resource {
    const { value, modified_on: writtenAt } = SettingRow.parse(result);
    return { path: pathOf(args), state: { value }, writtenAt, result };
  }

  return {
    action: change.action,
    async examine(live, args, earlier) {
      const path = pathOf(args);
      const [zone, found] = await Promise.all([live.zone(args.zoneId), live.get(path)]);
      const row = SettingRow.parse(found);
      const title = change.title(zone.name, args);
      const heading = { title, zone: zone.name };
      const planned = earlier(change.action).findLast((step) => pathOf(step) === path);
      const before = { value: (planned ? change.setting(planned) : row).value };
      const after = { value: change.setting(args).value };
      if (before.value === after.value || change.isMet?.(before.value, args))
        return { ...heading, inPlace: before, result: row, warnings: change.warningsInPlace?.(args) ?? [] };
      if (row.editable === false) {
        throw impossibleChange(
          `Cloudflare does not let this setting be changed: ${title.en}.`,
          `Cloudflare가 이 설정의 변경을 허용하지 않습니다: ${title.ko}`,
        );
      }
      const patch = (body: Write['body']): Write => ({ method: 'patch', path, body });
      return {
        ...heading,
        before,
        after,
        warnings: [...(await change.warnings(args, { live, zone, ...before })), notProxying(zone)],
        write: patch(after),
        state: after,
        prior: { resource: toResource(row, args), restore: patch(before) },
      };
    },
    locate: { fromReply: toResource, find: async (live, args) => toResource(await live.get(pathOf(args)), args) },
  };
}
