import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { applyReview, type Review } from '../../../persistence/archive/review.ts';
import { writeArchive } from '../../../persistence/archive/write.ts';
import { messageOf } from '../../../persistence/errors.ts';
import { Icon } from '../../ui/icon.tsx';
import { loadViewerTemplate } from '../../viewer-template.ts';
import { t } from '../text.ts';
import type { Draft } from './draft.ts';
import type { Job } from './pictures.ts';

/** Encoding is nearly all of the work; the rest of the bar is for the zip. */
const ENCODING_SHARE = 0.95;

type Progress =
  | { phase: 'ready' }
  | { phase: 'running'; fraction: number }
  | { phase: 'done'; filename: string; review: Review }
  | { phase: 'failed'; why: string };

async function exportZip({ opened, review }: Draft, job: Job): Promise<string> {
  // The codec library is large, and most visits never export.
  const { editPictures } = await import('./pictures.ts');
  const pictures = await editPictures(opened.contents, review, job);
  const zip = await writeArchive(
    applyReview(opened.contents, review, pictures),
    await loadViewerTemplate(),
  );
  job.signal.throwIfAborted();

  const link = document.createElement('a');
  link.download = opened.filename.replace(/(_reviewed)?(\.zip)?$/i, '_reviewed.zip');
  link.href = URL.createObjectURL(zip);
  link.click();
  URL.revokeObjectURL(link.href);
  return link.download;
}

export function Export(draft: Draft): VNode {
  const { review } = draft;
  const [progress, setProgress] = useState<Progress>({ phase: 'ready' });
  const running = useRef<AbortController>(null);
  // An edit during an export would not be in its zip, so it ends the export.
  useLayoutEffect(() => () => running.current?.abort(), [review]);

  async function start(): Promise<void> {
    running.current = new AbortController();
    const { signal } = running.current;
    const onProgress = (fraction: number): void =>
      setProgress({ phase: 'running', fraction: fraction * ENCODING_SHARE });
    onProgress(0);
    try {
      setProgress({
        phase: 'done',
        review,
        filename: await exportZip(draft, { signal, onProgress }),
      });
    } catch (error) {
      setProgress(signal.aborted ? { phase: 'ready' } : { phase: 'failed', why: messageOf(error) });
    }
  }

  if (progress.phase === 'running') {
    return (
      <div class="exporting">
        <progress aria-label={t('reviewExporting')} value={progress.fraction} />
        <button type="button" class="button" onClick={() => running.current?.abort()}>
          {t('reportsCancel')}
        </button>
      </div>
    );
  }
  return (
    <>
      <button type="button" class="button primary" onClick={start}>
        <Icon name="download" />
        {t('reviewExport')}
      </button>
      {progress.phase === 'done' && progress.review === review && (
        <p class="exported" role="status">
          {t('reviewExported', progress.filename)}
        </p>
      )}
      {progress.phase === 'failed' && (
        <p class="export-failed" role="alert">
          {t('reviewExportFailed', progress.why)}
        </p>
      )}
    </>
  );
}
