import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isBlockedUrl } from '../../extension/privacy/blocked-sites.ts';
import { redactArguments } from '../../extension/privacy/console-arguments.ts';
import { safeHeaders } from '../../extension/privacy/headers.ts';
import { createRedactor } from '../../extension/privacy/redact.ts';
import { redactReplay } from '../../extension/privacy/redact-replay.ts';

const redactor = createRedactor(['Tenant ID', 'contraseña']);

/** Each case marks its secrets as «so». */
const plain = (marked) => marked.replace(/[«»]/g, '');
const redacted = (marked) => marked.replace(/«[^»]*»/g, 'REDACTED');

test.each([
  'https://a.test/?page=2&token=«abc»&sort=name',
  'https://a.test/#access_token=«abc»&state=1',
  'https://a.test/#/route?API-Key=«a/b+c==»',
  'https://«ada:p@ss»@a.test/path',
  'https://a.test/cb?code=«abc»',
  'https://a.test/?user%5Bpassword%5D=«abc»',
  'https://a.test/;jsessionid=«abc»',
  'https://a.test/?X-Amz-Signature=«abc»&X-Amz-Expires=60',
  'https://a.test/?next=%2Fcb%3Ftoken%3D«abc»%26page%3D2',
  'https://a.test/?next=/cb?token=«abc»',
  'https://a.test/?q=«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJhIn0.c2ln»',
  'https://a.test/?n=«4111+1111+1111+1111»',
  'https://a.test/reset-password/«3f9a0c1d2e3f4a5b6c7d»?page=2',
  'https://a.test/?tenant_id=«7»&contrase%C3%B1a=«8»',
  'https://a.test/go/https%3A%2F%2Fb.test%2F%3Ftoken%3D«abc»',
  'https://a.test/#%7B%22token%22%3A%22«abc»%22%7D',
  'https://a.test/cards/«4242%204242%204242%204242»',
  'https://a.test/?mode=resetPassword&oobCode=«a»&device_code=«b»&APPKEY=«c»&newpwd=«d»',
  'https://a.test/verify-email/«3f9a0c1d2e3f4a5b6c7d»',
  `https://a.test/services/«T00000000/B00000000/${'a'.repeat(24)}»`,
])('a URL loses its secret and nothing else: %s', (marked) => {
  expect(redactor.url(plain(marked))).toBe(redacted(marked));
  expect(redactor.text(`GET ${plain(marked)} failed`)).toBe(`GET ${redacted(marked)} failed`);
});

test.each([
  '{"password":"«a \\" b»","page":2}',
  '{"pin":«1234»,"page":2}',
  '"{\\"token\\":\\"«abc»\\",\\"page\\":2}"',
  "{ clientSecret: '«a b»', tokens: «[1, [2]]», page: 2 }",
  'Map {"apiKey" => "«abc»"}',
  'password=«p&ss,word»&page=2',
  'Authorization: «Digest a, b»\nAccept: */*',
  'Cookie: «a=1; b=2»',
  'Cookie: «a="one"; b="two"; c=3»\nAccept: */*',
  '{&quot;token&quot;:&quot;«abc»&quot;,&quot;page&quot;:2}',
  'curl -u «ada:lovelace» https://a.test/',
  'Paid with «4242.4242.4242.4242».',
  `«hf_${'a'.repeat(34)}» https://a.test/«bot123456789:AA${'a'.repeat(33)}»/send?rlkey=«abc»`,
  'sent Bearer «abc.DEF-123» twice',
  'Paid with «4242 4242 4242 4242», «3782-822463-10005» and «5555555555554444».',
  `«sk_live_${'a'.repeat(24)}» «ghp_${'a'.repeat(36)}» «AKIA${'A'.repeat(16)}»`,
  '«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----»',
  '    at load (https://a.test/app.js?token=«abc»:10:5)',
  '«-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\nabc\n-----END RSA PRIVATE KEY-----» ok',
  '«-----BEGIN PGP PRIVATE KEY BLOCK-----\nabc»',
  '[{"name":"password","value":"«abc»"},{"name":"page","value":"2"}]',
  '{key: "«token»", value: "«abc»"}',
  '{headers: [["x-api-key", "«abc»"], ["accept", "*/*"]]}',
  '{tokens: «Set {"abc"}», page: 2}',
  '<user>ada</user><password>«abc»</password>',
  'Session ID: «abc», Security code: «123»',
  'Invalid token «3f9a0c1d», the password is «hunter22»',
  "login('password=«it's»')",
  'Paid with «4242\u00a04242\u00a04242\u00a04242» for «pi_3Mt_secret_abcdefgh»',
  'sent Basic «dXNlcjpwYXNz»',
])('text loses its secret and nothing else: %s', (marked) => {
  expect(redactor.text(plain(marked))).toBe(redacted(marked));
});

test.each([
  'https://a.test/?page=2&keyword=shoes&author=ada&country_code=fr&token=',
  'http://auth:8080/token/refresh',
  '    at getToken (https://a.test/token.js:10:5)',
  '{code: 500, spin: true, passenger: "Ada"}',
  'Basic information, at 1798915198945, order 4111111111111112, ratio 0.4111111111111111',
  'TokenExpiredError: jwt expired',
  'Could not refresh the token: TypeError: Failed to fetch',
  '{hasToken: false, token: null, session: undefined}',
  '    at https://a.test/login/auth:10:5',
  'Unexpected token u in JSON at position 0',
  'Secretary: Ada. Basic JavaScript, BASIC INFORMATION',
  'https://a.test/sk-hynix-announces-new-chips/a%20b?q=50%25%20off',
  '{required: ["password", "email"]}',
])('what is harmless stays: %s', (text) => {
  expect(redactor.text(text)).toBe(text);
});

test('a name is secret in any letter case, and redacting twice changes nothing', async () => {
  const names = fc.constantFrom('token', 'api_key', 'password', 'sessionid', 'sid', 'key', 'pin');
  const forms = fc.constantFrom('/?a=1&%=hush', '#%=hush', '%: hush', '{"%":"hush"}', "% = 'hush'");
  await fc.assert(
    fc.property(fc.mixedCase(names), forms, (name, form) => {
      const once = redactor.text(form.replace('%', name));
      expect(once).toBe(form.replace('%', name).replace('hush', 'REDACTED'));
      expect(redactor.text(once)).toBe(once);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a URL that was escaped twice loses its secret', () => {
  const inner = encodeURIComponent(encodeURIComponent('https://b.test/?token=hush'));
  expect(redactor.url(`https://a.test/?next=${inner}`)).toMatch(/token%3DREDACTED$/);
});

// A quadratic rule would need hours for these, and run into the test's timeout.
test.each([
  'a',
  'eyJ',
  '?a=',
  '//',
  '/token/',
  'token:',
  'token:[',
  'a=%25',
  '4',
  ' ',
  '\\',
  'pin:)',
  'a%20',
  '<pin>',
  'pin a1',
])('a megabyte of "%s" is redacted', (unit) => {
  const text = `${unit.repeat(1e6 / unit.length)}\n4111111111111111`;
  expect(redactor.text(text)).toMatch(/REDACTED$/);
});

test('a console argument is secret after a label, but not after a sentence', () => {
  expect(redactArguments(['access token', 'abc', 'ok'], redactor)).toBe('access token REDACTED ok');
  expect(redactArguments(['Could not get the token', '503'], redactor)).toContain('503');
});

test.each([
  [['[auth] token', 'abc'], '[auth] token REDACTED'],
  [['🔑 password', 'abc'], '🔑 password REDACTED'],
  [['Session ID', 'abc'], 'Session ID REDACTED'],
  [['token', 'undefined'], 'token undefined'],
  [['auth', 'TypeError: Failed to fetch'], 'auth TypeError: Failed to fetch'],
])('the console arguments %j read %s', (parts, line) => {
  expect(redactArguments(parts, redactor)).toBe(line);
});

test('only headers on the allowlist are kept', () => {
  const headers = ['Authorization', 'Cookie', 'X-Own', 'Referer', 'Content-Type'].map((name) => ({
    name,
    value: 'a',
  }));
  expect(safeHeaders(headers, redactor)).toEqual([{ name: 'Content-Type', value: 'a' }]);
});

test('a header on the allowlist loses its value if the user names it', () => {
  const headers = [{ name: 'X-Request-Id', value: 'abc' }];
  expect(safeHeaders(headers, redactor)).toEqual(headers);
  expect(safeHeaders(headers, createRedactor(['x-request-id']))).toEqual([
    { name: 'X-Request-Id', value: 'REDACTED' },
  ]);
});

test('in a replay, CSS keeps its rules and loses the secrets in its URLs', () => {
  const css = '.token:hover { background: url("/a?sig=«abc»"); --key: red }';
  const events = (show) => [
    {
      tagName: 'style',
      attributes: { _cssText: show(css) },
      childNodes: [{ textContent: show(css) }],
    },
    { texts: [{ isStyle: true, value: show(css) }, { value: show('token: «abc»') }] },
    {
      attributes: [
        { id: 1, attributes: { 'data-csrf': show('«abc»'), style: { top: show(css) } } },
      ],
    },
  ];
  const stored = events(plain);
  redactReplay(stored, redactor);
  expect(stored).toEqual(events(redacted));
});

test('in a replay, an inline image stays whole whatever its bytes spell', () => {
  const src = 'data:image/png;base64,AAAA/aJwT/0123456789abcdefgh/AA==';
  const events = [{ attributes: { src } }];
  redactReplay(events, redactor);
  expect(events).toEqual([{ attributes: { src } }]);
});

test.each([
  ['https://bank.test/a', true],
  ['wss://WWW.Bank.test.:8443', true],
  ['blob:https://bank.test/1', true],
  ['https://notbank.test/', false],
  ['https://bank.test@other.test/bank.test', false],
  ['not a URL', false],
])('whether %s is on the blocked site: %s', (url, isBlocked) => {
  expect(isBlockedUrl(url, ['bank.test'])).toBe(isBlocked);
});
