// Shows a reply outside Slack and the console: as the JSON result of the HTTP API, as plain text and as CSV. It also
// holds the replies that need no source, such as help, and the client of that API.
export { createApiClient, type ApiClient } from './api-client.ts';
export { toCsv } from './csv.ts';
export { help } from './help.ts';
export { plainText, textTable } from './plain-text.ts';
export { toResult, type Result } from './result.ts';
export { replyWithoutModel } from './without-model.ts';
