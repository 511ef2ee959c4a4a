import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { help } from './help.ts';
import { replyWithoutModel } from './without-model.ts';

const cloudflare = catalogs.find(({ name }) => name === 'cloudflare');
const request = { asker: { sources: ['*'] }, language: 'en' };

test('help opens with the sources, and names the team’s own phrases as such after them', () => {
  const team = [{ phrases: ['dead letters'] }];
  const { paragraphs } = help({ sources: [cloudflare], team, writable: [], policy: {}, hasModel: false }, 'en');
  expect(paragraphs[0]).toMatch(/^Cloudflare:\n• list zones/);
  for (const { examples } of cloudflare.subjects) expect(paragraphs.join()).toContain(`• ${examples[0].en}`);
  expect(paragraphs).toContain('Your team’s own:\n• dead letters');
});

test('help shows no subject of a source that the asker is not granted', () => {
  const sources = catalogs.filter(({ name }) => name === 'audit');
  const { paragraphs } = help({ sources, team: [], writable: [], policy: {}, hasModel: false }, 'en');
  expect(paragraphs.join()).not.toMatch(/Combine|Traffic/);
});

test('the nearest readings are offered and not answered, if they are valid and their source is granted', () => {
  const form = { of: 'traffic', scope: ['example.com'], by: ['path'] };
  const asked = { request, nearest: [], nearestForms: [{ of: 'traffic', by: ['colour'] }, form] };
  const offer = replyWithoutModel({ ...asked, granted: [{ catalog: cloudflare }] });
  expect(offer).toMatchObject({ status: 'failed', choices: [{ label: '1. Traffic · example.com · by path', form }] });
  expect(offer.answer.paragraphs[0]).toMatch(/"yes".*\n1\. Traffic · example\.com · by path$/);
  expect(replyWithoutModel({ ...asked, granted: [] }).choices).toBeUndefined();
});

test('a suggestion is for the default zone when none is named, and never of a source that is off', () => {
  const asked = {
    request,
    nearest: ['ssl.mode'],
    defaults: { zone: 'example.org' },
    granted: [{ catalog: cloudflare }],
  };
  expect(replyWithoutModel(asked).answer.paragraphs[0]).toContain('• ssl mode example.org');
  expect(replyWithoutModel({ ...asked, granted: [] }).answer.paragraphs.join()).not.toContain('•');
});
