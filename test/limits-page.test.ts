import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

const PAGE = new URL('../docs/reference/limits.md', import.meta.url);
const FIGURE = /\[([\d,]+) ?(\w*)\]\((\S+) "(\w+)"\)/g;

/** What the number of a figure may be multiplied by in the code. */
const SCALES = { '': [1], s: [1e3], million: [1e6], kB: [1e3], KB: [2 ** 10], MB: [1e6, 2 ** 20] };
const FACTORS = { KB: 2 ** 10, MB: 2 ** 20 };

const figures = [...readFileSync(PAGE, 'utf8').matchAll(FIGURE)];

test('every link to the code is a figure that is checked', () => {
  expect(figures).toHaveLength(readFileSync(PAGE, 'utf8').split('](../../').length - 1);
});

test.for(figures)('%s', ([, number, unit, file, name]) => {
  const written = new RegExp(`\\b${name}(?: =|:) ([\\d_e* KMB]+)`).exec(readFileSync(new URL(file, PAGE), 'utf8'))?.[1];
  const value = written
    ?.split('*')
    .reduce((product, factor) => product * (FACTORS[factor.trim()] ?? Number(factor.replaceAll('_', ''))), 1);
  const scales = /_(KB|MB|MEGABYTES)$/.test(name) ? [1] : SCALES[unit];
  expect(scales.map((scale) => scale * Number(number.replaceAll(',', '')))).toContain(value);
});
