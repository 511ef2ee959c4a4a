// The only parts of this service that the command line may import. They let the `init` and `doctor` commands talk to
// Slack the same way that the service does, and let `classify` know the service's commands.
export { toSlackFailure, isRefusal, slackLibraryLogger, type SlackApi } from './slack/client/api.ts';
export { createDirectory, type Self } from './slack/client/directory.ts';
export { readSlackSettings, type SlackSettings } from './slack/client/settings.ts';
export { allCommands } from './commands/index.ts';
export { fileOrder, findPaste } from './requests/files.ts';
