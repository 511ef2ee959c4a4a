import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { plantStories } from '#demo';
import { button, link, shows, signInAt } from '#test/console/actions';
import { lacksChromium, startBrowser } from '#test/console/browser';
import { startSystem } from '#test/system';
import { openUnasked } from '#test/unasked';

const MARKUP = '<img src=x onerror=alert(1)><b id=planted>';
const TEAM = { kind: 'console' };

describe.skipIf(lacksChromium())('the inbox, in Chromium', { timeout: 180_000 }, () => {
  let system, browser, unasked;
  beforeAll(async () => {
    [system, browser] = await Promise.all([
      startSystem({
        cloudflare: { rateLimits: false },
        policy: { actions: { 'waf:block': 'approval' } },
      }),
      startBrowser(),
    ]);
    plantStories(system.cloudflare.account, Date.now());
    unasked = await openUnasked(system);
  });
  afterAll(async () => {
    await unasked?.stop();
    await Promise.all([system.stop(), browser.close()]);
  });

  test('a thread arrives, is counted, follows its edits, and its offer leads to a card', async () => {
    await using visit = await signInAt(browser, system.url, system.adminKey);
    const { page, main, faults } = visit;
    const alert = { id: 'alert', kind: 'alert', place: TEAM };
    await unasked.post({ ...alert, tone: 'trouble', answer: { headline: `Firing: ${MARKUP}` } });
    await unasked.read('look', TEAM, { form: { of: 'firstLook', scope: ['kite-foods.example'] } });
    await unasked.post({ id: 'look', kind: 'alert', under: 'alert', place: TEAM, replyId: 'look' });

    await link(page, /Inbox.*\d/).click();
    await shows(main, `Firing: ${MARKUP}`);
    await shows(main, 'AS65549');
    await unasked.post({ ...alert, edition: 2, tone: 'over', answer: { headline: 'Resolved' } });
    await shows(main, 'Resolved');
    await main.locator('button[data-acts]').first().click();
    await button(main, 'Reject').waitFor();
    expect([faults, await page.locator('#planted').count()]).toEqual([[], 0]);
  });
});
