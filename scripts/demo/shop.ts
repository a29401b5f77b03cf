import { readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'puppeteer-core';
import type { Routes } from '../rig/server.ts';

const PAUSE_MS = 600;

const answer =
  (status: number, body: object): RequestListener =>
  (_request, response) =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** A tea shop whose checkout fails. */
export const SHOP_ROUTES: Routes = {
  '/': readFileSync(new URL('shop.html', import.meta.url), 'utf8'),
  '/api/cart': answer(200, {}),
  '/api/checkout': answer(502, { error: 'The payment provider did not answer.' }),
};

/** Shops as a person would, up to the failure. */
export async function walkThroughShop(page: Page): Promise<void> {
  const steps = [
    () => page.click('li:nth-child(1) button'),
    () => page.click('li:nth-child(3) button'),
    () => page.type('[name=email]', 'shopper@example.com', { delay: 40 }),
    () => page.type('[name=card]', '4242 4242 4242 4242', { delay: 40 }),
    () => page.select('[name=delivery]', 'Express'),
    () => page.click('form button'),
    () => page.waitForSelector('output:not(:empty)'),
  ];
  for (const step of steps) {
    await sleep(PAUSE_MS);
    await step();
  }
}
