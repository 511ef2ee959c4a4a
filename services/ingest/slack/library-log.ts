import { LogLevel, type Logger as LibraryLogger } from '@slack/web-api';
import type { Logger } from '#libs/base';

/** Slack's packages quote payloads after a fixed opening phrase, so only that phrase is logged. */
export function libraryLog(log: Logger): LibraryLogger {
  const ignore = (): void => {};
  const report = (message: unknown): void => {
    const phrase = typeof message === 'string' ? /^[a-z ]{0,80}/i.exec(message)?.[0].trim() : undefined;
    log.warn({ phrase }, 'slack library reported a problem');
  };
  return {
    debug: ignore,
    info: ignore,
    warn: report,
    error: report,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.WARN,
  };
}
