import { render } from 'preact';
import { PATHS } from '../../persistence/archive/contents.ts';
import { fromViewerPage } from '../../persistence/archive/viewer-page.ts';
import { prepare, Viewer } from './viewer.tsx';
import './viewer.css';

const { contents, hasScreenshot } = fromViewerPage(
  (id) => document.getElementById(id)?.textContent,
);
const showing = prepare(contents, {
  video: contents.meta.video?.path,
  earlierVideo: contents.meta.earlierVideo?.path,
  screenshot: hasScreenshot ? PATHS.screenshot : undefined,
});

render(
  <Viewer showing={showing} lead={<span class="logo" role="img" aria-label="Afterimage" />} />,
  document.getElementById('root') as HTMLElement,
);
