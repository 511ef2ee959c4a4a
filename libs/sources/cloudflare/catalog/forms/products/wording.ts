import { counted, type Phrase } from '#libs/base';
import { formatCount } from '#libs/messages';

const SECOND = { seconds: 1, en: 'second', ko: '초' };
const UNITS = [
  { seconds: 86_400, en: 'day', ko: '일' },
  { seconds: 3_600, en: 'hour', ko: '시간' },
  { seconds: 60, en: 'minute', ko: '분' },
];

/** Says a length of time exactly, in the largest unit that divides it. */
export function sayLength(seconds: number): Phrase {
  const unit = UNITS.find((each) => seconds > 0 && seconds % each.seconds === 0) ?? SECOND;
  const amount = seconds / unit.seconds;
  return { en: counted(amount, unit.en), ko: formatCount(amount) + unit.ko };
}
