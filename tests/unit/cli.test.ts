import { describe, expect, test } from 'vitest';
import { urlOf } from '../../scripts/cli/address.ts';
import { inert } from '../../scripts/cli/terminal.ts';

describe('an address for `open`', () => {
  test.each([
    ['https://shop.example/cart', 'https://shop.example/cart'],
    [' Shop.example/cart ', 'https://shop.example/cart'],
    ['localhost:3000', 'http://localhost:3000/'],
    ['10.0.0.7/admin', 'http://10.0.0.7/admin'],
    ['about:blank', 'about:blank'],
    ['LICENSE', new URL('../../LICENSE', import.meta.url).href],
  ])('typed as %j is %s', (typed, url) => {
    expect(urlOf(typed)).toBe(url);
  });

  test('may be longer than any file name', () => {
    const typed = `shop.example?state=${'a'.repeat(300)}`;
    expect(urlOf(typed)).toBe(`https://${typed.replace('?', '/?')}`);
  });

  test.each(['my shop', './missing.html', ''])('typed as %j is refused', (typed) => {
    expect(() => urlOf(typed)).toThrow('neither a web address nor a file');
  });
});

test('text cannot drive the terminal, and JSON keeps its meaning', () => {
  const text = 'é\t\x1b]0;title\x07\r\x9b2J\u202e\n';
  expect(inert(text)).toBe('é\t\\u001b]0;title\\u0007\\u000d\\u009b2J\\u202e\n');
  expect(JSON.parse(inert(JSON.stringify(text)))).toBe(text);
});
