import { z } from 'zod';

const Label = z.string().catch('');

/**
 * A zone's `plan` as `free`, `pro`, `business` or `enterprise`, or null when Cloudflare does not say.
 * The field is deprecated, and resold plans have ids such as `partners_business`.
 */
export const Plan = z
  .object({ legacy_id: Label, name: Label })
  .transform(({ legacy_id, name }) => /free|pro|business|enterprise/.exec(`${legacy_id} ${name}`.toLowerCase())?.[0])
  .transform((tier) => tier ?? null)
  .catch(null);
