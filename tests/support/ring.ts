import 'fake-indexeddb/auto';
import { deleteDB } from 'idb';
import { DATABASE_NAME, read } from '../../persistence/ring/database.ts';
import { readFootage } from '../../persistence/ring/footage.ts';

export const START_MS = Date.parse('2027-01-02T12:00:00Z');

export const emptyDatabase = () => deleteDB(DATABASE_NAME);

export const aRecording = (id = 'recording', windowMs = 30_000) => ({
  id,
  source: 'tab',
  startedAtMs: START_MS,
  windowMs,
  page: { url: 'https://shop.example/', title: 'Shop', viewport: null },
  environment: { browser: 'Chromium 156', os: 'Linux', locale: 'en', extensionVersion: '1.0.0' },
});

export const footageOf = (recordingId) =>
  read(['slices', 'segments'], (transaction) => readFootage(transaction, recordingId));

/** Each segment's number and content, for footage whose Blobs hold text. */
export const contentsOf = (segments) =>
  Promise.all(segments.map(async ({ segmentNumber, blob }) => [segmentNumber, await blob.text()]));
