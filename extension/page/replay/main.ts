import { answer, runBesideRelay } from '../bridge.ts';
import { superviseReplay } from './supervisor.ts';

runBesideRelay('replay', (signal) => {
  let isStarted = false;
  const start = (maskSelector: string): void => {
    if (isStarted) return;
    isStarted = true;
    const supervise = (): void => superviseReplay(maskSelector, signal);
    if (document.readyState !== 'loading') supervise();
    else document.addEventListener('readystatechange', supervise, { once: true, signal });
  };
  answer('start-replay', start, signal);
});
