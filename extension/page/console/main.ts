import { runBesideRelay } from '../bridge.ts';
import { observeConsole } from './console.ts';
import { observeErrors } from './errors.ts';

runBesideRelay('console', (signal) => {
  observeConsole(signal);
  observeErrors(signal);
});
