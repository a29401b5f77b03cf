import type { Header } from 'har-format';
import type { Redactor } from './redact.ts';
import { REDACTED } from './secret-shapes.ts';

/** Not `Referer`, `Origin` or `Location`: they can name a blocked site. */
const ALLOWED_HEADERS = new Set([
  'accept',
  'accept-ranges',
  'access-control-allow-credentials',
  'access-control-allow-headers',
  'access-control-allow-methods',
  'access-control-allow-origin',
  'access-control-request-headers',
  'access-control-request-method',
  'age',
  'allow',
  'cache-control',
  'cf-ray',
  'content-encoding',
  'content-length',
  'content-range',
  'content-type',
  'date',
  'last-modified',
  'range',
  'retry-after',
  'server',
  'server-timing',
  'traceparent',
  'vary',
  'x-amzn-requestid',
  'x-cache',
  'x-correlation-id',
  'x-request-id',
]);

const MAX_HEADERS = 30;
const MAX_VALUE_LENGTH = 500;

export const safeHeaders = (headers: Partial<Header>[] = [], redactor: Redactor): Header[] =>
  headers
    .filter(({ name = '' }) => ALLOWED_HEADERS.has(name.toLowerCase()))
    .slice(0, MAX_HEADERS)
    .map(({ name = '', value = '' }) => ({
      name,
      value: redactor.isSecretName(name)
        ? REDACTED
        : redactor.text(value).slice(0, MAX_VALUE_LENGTH),
    }));
