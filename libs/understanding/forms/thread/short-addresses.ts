// After a question about 203.0.113.7, people write ".8" for its neighbour and "/24" for its network.
import { isIPv4 } from 'node:net';
import type { Form } from '#libs/messages';

const LAST_PART = /(?<![\w.])\.(\d{1,3})(?![\w.])/g;
const NETWORK = /(?<![\w./])\/24(?![\w/])/g;

export function withWholeAddresses(message: string, last: Form | undefined): string {
  const addresses = (last?.where ?? [])
    .flatMap(({ values }) => values.map((value) => String(value).replace(/\/24$/, '')))
    .filter((value) => isIPv4(value));
  const [network, ...others] = new Set(addresses.map((address) => address.replace(/\.\d+$/, '')));
  if (network === undefined || others.length > 0) return message;
  return message.replace(LAST_PART, `${network}.$1`).replace(NETWORK, `${network}.0/24`);
}
