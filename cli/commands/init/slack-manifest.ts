import { z } from 'zod';
import { shipped } from '#libs/base';
import { readYaml } from '#libs/config';

const Manifest = z.looseObject({
  oauth_config: z.looseObject({ scopes: z.looseObject({ bot: z.array(z.string()) }) }),
});

const readManifest = (): z.infer<typeof Manifest> => readYaml(shipped('deploy/slack-manifest.yaml'), Manifest).value;

export const botScopes = (): string[] => readManifest().oauth_config.scopes.bot;

/** Returns a link to Slack's form for a new app, filled in with opsgate's manifest. */
export function createAppLink(): string {
  return `https://api.slack.com/apps?new_app=1&manifest_json=${encodeURIComponent(JSON.stringify(readManifest()))}`;
}
