// Formats a reply for use outside Slack and the console: as the JSON result of the HTTP API, as plain text and as CSV.
// This library also holds the replies that need no source, such as help, and a client for the HTTP API.
export { createApiClient, type ApiClient } from './api-client.ts';
export { toCsv } from './csv.ts';
export { help } from './help.ts';
export { plainText, textTable } from './plain-text.ts';
export { toResult, type Result } from './result.ts';
export { replyWithoutModel } from './without-model.ts';
