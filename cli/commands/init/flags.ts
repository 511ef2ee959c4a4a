/** The variables that `init` writes. Each has a flag of the same name. */
export const VARIABLES = {
  SLACK_BOT_TOKEN: 'the Bot User OAuth Token, xoxb-…',
  SLACK_APP_TOKEN: 'an app-level token, xapp-…, for Socket Mode',
  SLACK_SIGNING_SECRET: 'for signed HTTP, in place of the app-level token',
  SLACK_API_URL: "an address other than Slack's own",
  CLOUDFLARE_READ_TOKEN: 'a token that can only read',
  CLOUDFLARE_WRITE_TOKEN: 'another token, for approved changes',
  CLOUDFLARE_ACCOUNT_ID: 'confine it to this account',
  CLOUDFLARE_BASE_URL: "an address other than Cloudflare's own",
  LLM_BASE_URL: 'an OpenAI-compatible API',
  LLM_API_KEY: 'its key',
  LLM_MODEL: "the model's name",
};
export type Variable = keyof typeof VARIABLES;

export const flagName = (name: string): string => `--${name.toLowerCase().replaceAll('_', '-')}`;

export interface InitOptions {
  channel?: string[];
  user?: string[];
  approver?: string[];
  timezone?: string;
  defaultZone?: string;
  mitigations?: boolean;
  alertsChannel?: string;
  alerts?: boolean;
  links?: boolean;
}
