import { expect, test } from 'vitest';
import { comparable, REMOVED_URL, withoutMentions } from '../../persistence/archive/mentions.ts';

const GONE = 'https://clinic.test/patients/Ren%C3%A9e%20Roe?tab=results';
const scrubbed = (text) => withoutMentions(text, new Set([comparable(GONE)]));

test.each([
  ['backticks', (url) => `Could not load \`${url}\`!`],
  ['a printed object', (url) => `{url: '${url}'}`],
  ['JSON within JSON', (url) => JSON.stringify({ body: JSON.stringify({ url }) })],
  ['the query of another URL', (url) => `https://login.test/?next=${url}`],
])('a removed URL goes from %s', (_, mention) => {
  expect(scrubbed(mention(GONE))).toBe(mention(REMOVED_URL));
});

test('a removed URL goes from the escaped parameter of a beacon, and other URLs stay', () => {
  const beacon = (page) => `https://stats.test/hit?page=${page}&from=https%3A%2F%2Fclinic.test%2F`;
  expect(scrubbed(beacon(encodeURIComponent(GONE)))).toBe(beacon(REMOVED_URL));
});
