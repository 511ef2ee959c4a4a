import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { OpsError } from '#libs/base';
import { catalogs } from '#libs/sources';
import { createMatcher, typedText } from '#libs/understanding';
import { useCloudflareWriter } from '#test/cloudflare/writer';
import { fuzz, FUZZING, joined, oneOf, textOf } from '#test/fuzz';

const match = createMatcher(catalogs);
const start = useCloudflareWriter();

const plain = oneOf('a Z 7 k9 Ab3 one to the us info new dns www');
const sign = oneOf(`* _ - = + / . , ! ? : ; ' ( ) [ ] ~ @ # & % | < > \\ &amp; -> :tada: 's ２ é ß 가 를 ㅋ 🙏 \u200b`);
const anything = textOf(fc.oneof(plain, plain, sign), 5, 1);
const label = textOf(fc.oneof(plain, oneOf('* *. _ - . @')), 3, 1);
const url = joined('https://example.com/', anything);

/** Each way to give a value, as it reaches the matcher from HTTP, the command line or Slack. */
const escaped = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
const surface = fc.constantFrom(
  (text) => text,
  (text) => typedText(escaped(text).replace(/\bexample\.com(?= )/, '<http://$&|$&>')),
);
const quoted = fc.constantFrom(
  (value) => `"${value}"`,
  (value) => `“${value}”`,
  (value) => `\`${value}\``,
);
const wrapped = fc.oneof(
  fc.constant((value) => value),
  quoted,
);
const frameOf = (...frames) => fc.constantFrom(...frames.map((frame) => (value) => frame.replace('#', () => value)));

/** Counts the cards, or a matcher that never fires would pass. */
async function reachesCard(inputs, isShown) {
  const { program, inspect } = await start({ rateLimits: false, policy: { requestsPer5Minutes: 1_000_000 } });
  let cards = 0;
  await fuzz(fc.tuple(inputs, surface), 300, async ([[value, wrap, frame], send]) => {
    const { recipe } = match(send(frame(wrap(value))));
    if (!recipe) return;
    const [{ step }] = await program().session.planRecipe(recipe.name, recipe.params);
    // The account turns some down, such as a CNAME beside another record.
    const inspection = await inspect(step).catch((error) =>
      error instanceof OpsError ? undefined : Promise.reject(error),
    );
    if (!inspection?.preview) return;
    cards += 1;
    isShown(inspection.preview.after, value);
  });
  expect(cards).toBeGreaterThan(30);
}

describe('reaches the card byte for byte, or fires no recipe:', FUZZING, () => {
  test('any name of a record', () => {
    const frame = frameOf(
      'add an A record # to example.com pointing to 203.0.113.10',
      'add a TXT record named # on example.com -> "a b"',
      'example.com에 # CNAME 레코드 추가해줘, 대상은 x.example.net',
    );
    // A DNS name has no case, and "@" is how a zone file spells the apex.
    return reachesCard(fc.tuple(label, wrapped, frame), ({ name }, value) =>
      expect(name).toBe(value === '@' ? 'example.com' : `${value.toLowerCase()}.example.com`),
    );
  });

  test('any text of a record', () => {
    const frame = frameOf('add a TXT record _v.example.com -> #', '_v.example.com TXT 레코드 값은 # 추가해줘');
    const bare = fc.tuple(
      anything.filter((text) => !/^'.+'$|[를ㅋ]$/.test(text)),
      fc.constant(String),
      frame,
    );
    const sentence = fc.tuple(joined(anything, ' ', anything), quoted, frame);
    return reachesCard(fc.oneof(bare, fc.tuple(anything, quoted, frame), sentence), ({ content }, value) =>
      expect(content).toBe(value),
    );
  });

  test('any URL', () => {
    const frame = frameOf('purge #', 'please purge # from the cache', '# 캐시 퍼지해줘');
    return reachesCard(
      fc.tuple(
        url.filter((text) => !text.endsWith('를')),
        wrapped,
        frame,
      ),
      (after, value) => expect(Object.values(after).flat()).toContain(value),
    );
  });

  test('any name of a bucket', () => {
    const name = fc.oneof(anything, textOf(oneOf('a 7 k9 one ten top - data'), 4, 2));
    const frame = frameOf('create a bucket called #', '# 버킷 만들어줘');
    // No bucket's name ends in punctuation or in a particle, so there those are the sentence's.
    const unended = name.filter((text) => !/[.,!?:;~)가를ㅋ🙏]$|^[(가를ㅋ']/u.test(text));
    return reachesCard(fc.tuple(unended, wrapped, frame), (after, value) => expect(after.name).toBe(value));
  });
});
