import { createReadStream } from 'node:fs';
import { createRequire } from 'node:module';
import type { Page } from 'puppeteer-core';
import { clockBars } from '../rig/clock.ts';
import type { Routes } from '../rig/server.ts';

export interface Scene {
  html: string;
  /** What a person does on it, again and again. */
  act?(page: Page, turn: number): Promise<void>;
  actEveryMs?: number;
}

/** The scrolling scene carries the clock in a thin strip, to tell which moment each frame shows. */
export const STRIP_SHARE = 1 / 60;

const WORDS =
  'order invoice shipped customer total pending refund address payment basket warehouse parcel'.split(
    ' ',
  );
const sentence = (seed: number, length: number): string =>
  Array.from(
    { length },
    (_, n) => WORDS[Math.floor(Math.abs(Math.sin(seed * 97 + n)) * 1e4) % WORDS.length],
  ).join(' ');
const repeat = (count: number, item: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => item(index)).join('');

const page = (body: string): string =>
  `<!doctype html><title>Scene</title><body style="margin:0;font:14px/1.5 sans-serif">${body}`;
const article = (paragraphs: number): string =>
  `<main style="width:1100px;margin:auto">${repeat(paragraphs, (n) => `<p><b>${n}.</b> ${sentence(n, 60)}</p>`)}</main>`;

/** What a churning table says of itself. */
export interface Churn {
  rebuilds: number;
  sinceMs: number;
}

const churningTable = (rowCount: number, everyMs: number): string =>
  page(`<table style="width:1100px;margin:auto;table-layout:fixed"></table><script>
    globalThis.churn = { rebuilds: 0, sinceMs: Date.now() };
    setInterval(() => {
      const rebuilds = ++churn.rebuilds;
      document.querySelector('table').innerHTML = Array.from({ length: ${rowCount} }, (_, n) =>
        '<tr><td>' + n + '<td>Order ' + (n + rebuilds) + '<td><a href="/' + n + '">Open</a><td>' + ((n * rebuilds) % 997)).join('');
    }, ${everyMs});
  </script>`);

const API = {
  openapi: '3.0.0',
  info: { title: 'Shop', version: '1' },
  paths: Object.fromEntries(
    WORDS.map((word, n) => {
      const parameters = WORDS.slice(0, 4).map((name) => ({
        name,
        in: 'query',
        schema: { type: 'string' },
      }));
      return [
        `/${word}`,
        { get: { summary: sentence(n, 5), parameters, responses: { 200: { description: 'OK' } } } },
      ];
    }),
  ),
};

export const SCENES = {
  still: { html: page(article(30)) },
  scrolling: {
    html: page(`${clockBars(STRIP_SHARE)}${article(400)}<script>
      function drawAt(ms) { paintBars(ms); scrollTo(0, Math.round((ms % 60000) * 0.3)); }
      (function loop() { if (!globalThis.isHeld) { drawAt(Date.now()); requestAnimationFrame(loop); } })();
    </script>`),
  },
  typing: {
    html: page(`<form style="width:1100px;margin:auto">
      ${repeat(4, (n) => `<p><label>${WORDS[n]} <input size="60"></label></p>`)}
      <textarea autofocus rows="10" cols="120"></textarea></form>${article(10)}`),
    act: (tab, turn) => tab.keyboard.type(sentence(1, 200).charAt(turn)),
    actEveryMs: 200,
  },
  animation: {
    html: page(`<canvas width="1280" height="720" style="display:block;margin:100px auto"></canvas><script>
      const context = document.querySelector('canvas').getContext('2d');
      (function loop(ms) {
        context.fillStyle = '#102030';
        context.fillRect(0, 0, 1280, 720);
        for (let n = 0; n < 60; n++) {
          context.fillStyle = 'hsl(' + n * 6 + ' 70% 60%)';
          context.beginPath();
          context.arc(640 + 580 * Math.sin(ms / 1700 + n * n), 360 + 320 * Math.cos(ms / 1300 + n), 24, 0, 7);
          context.fill();
        }
        requestAnimationFrame(loop);
      })(0);
    </script>`),
  },
  'swagger-ui': {
    html: page(`<link rel="stylesheet" href="/swagger/swagger-ui.css"><div id="app"></div>
      <script src="/swagger/swagger-ui-bundle.js"></script>
      <script>SwaggerUIBundle({ dom_id: '#app', validatorUrl: null, spec: ${JSON.stringify(API)} })</script>`),
    act: (tab, turn) =>
      tab.click(
        `.opblock-tag-section span:nth-child(${(Math.floor(turn / 2) % 8) + 1}) .opblock-summary-control`,
      ),
    actEveryMs: 1000,
  },
  // These come last, as their garbage would blur the memory of the others.
  /** Little enough that Afterimage records every change. */
  'light-churn': { html: churningTable(100, 1000) },
  /** Too much for its DOM recording, which backs off. */
  churn: { html: churningTable(1000, 250) },
} satisfies Record<string, Scene>;

export type SceneName = keyof typeof SCENES;

const { resolve } = createRequire(import.meta.url);

export const SCENE_ROUTES: Routes = {
  ...Object.fromEntries(Object.entries(SCENES).map(([name, { html }]) => [`/${name}`, html])),
  ...Object.fromEntries(
    ['swagger-ui.css', 'swagger-ui-bundle.js'].map((file): [string, Routes[string]] => [
      `/swagger/${file}`,
      (_request, response) => createReadStream(resolve(`swagger-ui-dist/${file}`)).pipe(response),
    ]),
  ),
};
