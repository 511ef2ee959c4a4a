import type { Environment } from '#libs/config';
import { readModelSettings } from '#libs/model';
import { readSlackSettings } from '../../../services/ingest/operator.ts';
import { usage } from '../../usage.ts';
import type { Variable } from './flags.ts';

/** An empty value unsets the variable. */
export type Variables = Partial<Record<Variable, string>>;

/** What goes into `opsgate.yaml`. The Slack ids are added to the lists that the file already has. */
export interface Choices {
  slack?: Partial<Record<'channels' | 'users' | 'approvers', string[] | undefined>>;
  timezone?: string | undefined;
  defaultZone?: string | undefined;
  alertsChannel?: string | undefined;
  /** Actions to allow with approval. One that the file already names keeps its class. */
  actions?: string[] | undefined;
}

/**
 * Throws unless the new values work with each other and with the saved values. The Slack, model and Cloudflare
 * variables are each checked only if one of them has a new value.
 */
export function requireCompatible(given: Variables, saved: Environment): void {
  const env = { ...saved, ...given };
  const touches = (prefix: string): boolean => Object.keys(given).some((name) => name.startsWith(prefix));
  if (touches('SLACK_')) readSlackSettings(env);
  if (touches('LLM_')) readModelSettings(env);

  const { CLOUDFLARE_READ_TOKEN: read, CLOUDFLARE_WRITE_TOKEN: write } = env;
  if (touches('CLOUDFLARE_') && write && !read) {
    throw usage('CLOUDFLARE_WRITE_TOKEN needs CLOUDFLARE_READ_TOKEN beside it: every change starts by reading.');
  }
  if (touches('CLOUDFLARE_') && write && write === read) {
    throw usage(
      'The Cloudflare read and write tokens are the same. Create two: generated code runs beside the read token, so it must not be able to write.',
    );
  }
  if (write && write === env.LLM_API_KEY && (given.LLM_API_KEY ?? given.CLOUDFLARE_WRITE_TOKEN)) {
    throw usage(
      'LLM_API_KEY is the Cloudflare write token, which only the approval service may hold. Create a token for Workers AI alone.',
    );
  }
  if (saved.LLM_API_KEY && given.LLM_API_KEY === undefined && movesModel(given, saved)) {
    throw usage(
      'The saved LLM_API_KEY would be sent to the new address. Give its own key too, or take that line out of .env.',
    );
  }
}

export function movesModel({ LLM_BASE_URL: next }: Variables, { LLM_BASE_URL: before }: Environment): boolean {
  return next !== undefined && Boolean(before) && URL.parse(next)?.origin !== URL.parse(before ?? '')?.origin;
}
