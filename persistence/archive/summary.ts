import { clip } from '../clip.ts';
import { type ArchiveContents, type HarEntry, isFailedRequest } from './contents.ts';
import { isError, type PageEvent } from './events.ts';
import type { Meta } from './meta.ts';

const MAX_STEPS = 25;
const MAX_FAILURES = 10;
const MAX_STACK_FRAMES = 3;
const MAX_LINE_LENGTH = 240;

const NEVER_CAPTURED =
  'Not in the logs or the DOM replay: what was typed, bodies and cookies. The replay also lacks canvases and cross-origin frames.';

interface Line {
  time: string;
  text: string;
  stack?: string;
}

/** Control and direction characters would reach whoever prints this in a terminal. */
const printable = (text: string): string =>
  text.replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ').trim();

const shorten = (text: string): string => clip(printable(text), MAX_LINE_LENGTH);

/** A code span: the one place where Markdown makes no link, image or mention of a page's text. */
function code(text: string): string {
  const line = shorten(text) || ' ';
  const longestRun = Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun === 0 ? `\`${line}\`` : `${fence} ${line} ${fence}`;
}

const prose = (text: string): string =>
  printable(text)
    .replace(/[\\`*_[\]<>&|~]/g, '\\$&')
    .replace(/^[#=+-]/, '\\$&');

/** `m:ss.t`, with a minus for a time before the video. */
export function formatOffset(ms: number): string {
  const tenths = Math.round(Math.abs(ms) / 100);
  const seconds = ((tenths % 600) / 10).toFixed(1).padStart(4, '0');
  return `${ms < 0 && tenths > 0 ? '-' : ''}${Math.floor(tenths / 600)}:${seconds}`;
}

const timeOf = (time: string, { video }: Meta): string =>
  video ? formatOffset(Date.parse(time) - Date.parse(video.startedAt)) : time.slice(11, 19);

function facts(meta: Meta): string[] {
  const { page, viewport, video } = meta;
  const environment = [meta.browser, meta.os, meta.locale];
  if (viewport) {
    environment.push(`${viewport.width}×${viewport.height} at ${viewport.devicePixelRatio}x`);
  }
  return [
    `- Page: ${[page.title, page.url].filter(Boolean).map(code).join(' ') || 'unknown'}`,
    `- Environment: ${prose(environment.join(', '))}`,
    `- ${meta.reason === 'recovered' ? 'Recovered after an interruption' : 'Saved'}: ${meta.savedAt}`,
    video
      ? `- Video: ${code(video.path)}, ${formatOffset(video.durationMs)} long. Times below are in the video; negative ones come before it.`
      : '- Video: none. Times below are UTC.',
  ];
}

function stepLines(events: PageEvent[], meta: Meta): string[] {
  const steps = events.filter((event) => event.kind === 'step');
  const shown = steps.slice(-MAX_STEPS);
  const lines = shown.map(
    (step, index) => `${index + 1}. ${timeOf(step.time, meta)} ${code(step.text)}`,
  );
  if (shown.length === steps.length) return lines;
  return [`The last ${shown.length} of ${steps.length}:`, '', ...lines];
}

/** Repeats are told once, in the place of the last of them. The newest are nearest to the bug. */
function failureLines(lines: Line[], meta: Meta): string[] {
  const groups = new Map<string, { first: Line; last: Line; count: number }>();
  for (const line of lines) {
    const { first, count } = groups.get(line.text) ?? { first: line, count: 0 };
    groups.delete(line.text);
    groups.set(line.text, { first, last: line, count: count + 1 });
  }
  const repeats = (count: number, first: Line): string =>
    count > 1 ? ` (${count} times since ${timeOf(first.time, meta)})` : '';
  const shown = [...groups.values()].slice(-MAX_FAILURES).flatMap(({ first, last, count }) => [
    `- ${timeOf(last.time, meta)} ${code(last.text)}${repeats(count, first)}`,
    ...(last.stack ?? first.stack ?? '')
      .split('\n')
      .filter((frame) => frame.trimStart().startsWith('at '))
      .slice(0, MAX_STACK_FRAMES)
      .map((frame) => `  - ${code(frame)}`),
  ]);
  if (groups.size <= MAX_FAILURES) return shown;
  return [`The last ${MAX_FAILURES} of ${groups.size}:`, '', ...shown];
}

function requestLine({ startedDateTime, request, response, _error }: HarEntry): Line {
  const outcome = [response.status, _error].filter(Boolean).join(' ');
  return { time: startedDateTime, text: `${outcome} ${request.method} ${request.url}` };
}

const section = (title: string, lines: string[]): string =>
  lines.length > 0 ? `## ${title}\n\n${lines.join('\n')}` : '';

/** `report.md`: short enough to paste into a ticket. */
export function summarize({ meta, events, requests }: ArchiveContents<unknown>): string {
  const failures = (lines: Line[]): string[] => failureLines(lines, meta);
  const orNone = (lines: string[]): string[] => (lines.length > 0 ? lines : ['None recorded.']);
  const errors = events.filter(isError);
  const ofKind = (kind: PageEvent['kind']): Line[] => errors.filter((e) => e.kind === kind);
  const blocks = [
    `# ${prose(meta.title || 'Bug report')}`,
    (meta.description ?? '').split('\n').map(prose).join('\n').trim(),
    facts(meta).join('\n'),
    section('Steps', orNone(stepLines(events, meta))),
    section('Errors', errors.length > 0 ? failures(ofKind('error')) : orNone([])),
    section('Console errors', failures(ofKind('console'))),
    section('Failed requests', orNone(failures(requests.filter(isFailedRequest).map(requestLine)))),
    section('Pending requests', failures(requests.filter((r) => r._pending).map(requestLine))),
    section(
      'Not captured',
      [...meta.warnings, NEVER_CAPTURED].map((warning) => `- ${prose(warning)}`),
    ),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
