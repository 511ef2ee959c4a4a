// All that the command line may use of this service. With it, `init` and `doctor` see Slack as the service does.
export { toSlackFailure, isRefusal, slackLibraryLogger, type SlackApi } from './slack/client/api.ts';
export { createDirectory, type Self } from './slack/client/directory.ts';
export { readSlackSettings, type SlackSettings } from './slack/client/settings.ts';
