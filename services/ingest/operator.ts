// All that the command line may use of this service: `init` and `doctor` see Slack as the service does.
export { failureOf, isRefusal } from './slack/api.ts';
export type { SlackApi } from './slack/api.ts';
export { createDirectory } from './slack/directory.ts';
export type { Self } from './slack/directory.ts';
export { libraryLog } from './slack/library-log.ts';
export { readSlackSettings } from './slack/settings.ts';
export type { SlackSettings } from './slack/settings.ts';
