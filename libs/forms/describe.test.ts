import { expect, test } from 'vitest';
import { describeSubject } from './describe.ts';

const words = (en) => ({ en, ko: '' });
const ports = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`P${index}`, words(`harbour ${index}`)]));
const shipments = {
  ...words('shipments, deliveries'),
  name: 'shipments',
  kind: 'dataset',
  measures: {
    count: { ...words('parcels'), unit: 'count' },
    lateRate: { ...words('late rate'), unit: 'percent' },
  },
  fields: {
    port: { ...words('port'), values: ports },
    mode: { ...words('mode'), values: { air: words('air'), sea: words('by ship') } },
    carrier: { ...words('carrier'), values: { post: words('post') }, open: true },
    insured: { ...words('insured'), type: 'flag' },
    transit: { ...words('transit'), type: 'number', unit: 'seconds' },
  },
  phrases: [{ ...words('flown'), means: { where: [{ field: 'mode', values: ['air'] }] } }],
};

test('a description names every part, explains the unclear names, and sums up a long list of values', () => {
  expect(describeSubject(shipments).split('\n')).toEqual([
    'shipments: dataset, no scope',
    ' measures: count (parcels), lateRate:percent',
    ' fields: port=P0 (harbour 0)|P1 (harbour 1)|P2 (harbour 2)|…, mode=air|sea, carrier=post|…, insured:flag, transit:seconds',
  ]);
});

test('a whole description has every value and shorthand', () => {
  const whole = describeSubject(shipments, { whole: true });
  expect(whole).toContain('|P19 (harbour 19), mode=air|sea (by ship)');
  expect(whole).toContain('terms: flown {"where":[{"field":"mode","values":["air"]}]}');
});
