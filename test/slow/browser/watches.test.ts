import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { button, link, shows, signInAt } from '#test/console/actions';
import { lacksChromium, startBrowser } from '#test/console/browser';
import { startSystem } from '#test/system';

describe.skipIf(lacksChromium())('watches, in Chromium', { timeout: 120_000 }, () => {
  let system, browser;
  beforeAll(async () => {
    [system, browser] = await Promise.all([startSystem({ cloudflare: { zones: 6 } }), startBrowser()]);
  });
  afterAll(() => Promise.all([system.stop(), browser.close()]));

  test('an answer is kept, and its watch is edited, paused and stopped', async () => {
    await using visit = await signInAt(browser, system.url, system.adminKey);
    const { page, main, faults } = visit;
    await main.locator('textarea').fill('404s on example.com yesterday');
    await page.keyboard.press('Enter');
    await button(main, 'Keep this').click();
    await shows(main, 'has started');

    await link(page, 'Watches').click();
    await main.locator('input').fill('weekdays at 10am');
    await page.keyboard.press('Enter');
    await shows(main, 'on weekdays at 10:00');
    await button(main, 'Pause').click();
    await shows(main, 'paused');
    await button(main, 'Stop').click();
    await shows(main, 'No watches yet');
    expect(faults).toEqual([]);
  });
});
