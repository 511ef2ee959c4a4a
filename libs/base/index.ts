// Small tools that any code may use: errors, bilingual text, time, logging, encryption and the product's own files.
// It imports no other library.
export { boundedFetch, fileFault, readBounded, readText } from './bounded-read.ts';
export { createSealer, deriveKey, deriveKeyring, type Keyring, type Sealer } from './encryption.ts';
export { messageOf, OpsError, refusal } from './errors.ts';
export { isRecord, parseJson } from './json.ts';
export { detectLanguage, Language, Phrase, type Locale } from './language.ts';
export { createLogger, type Logger } from './log.ts';
export { programTime } from './program-time.ts';
export { BUNDLE, bundledName, commandName, shipped } from './shipped.ts';
export { bigrams, clip, clipBetweenValues, counted, withoutControls } from './text.ts';
export {
  formatDuration,
  formatInstant,
  formatMoment,
  formatWindow,
  isTimezone,
  readTime,
  resolveWindow,
  toInstant,
  Window,
  windowParams,
  type Clock,
  type WindowParams,
} from './time.ts';
