import { record } from '@rrweb/record';

// Default options, and the events only kept: whatever a recorder does to ship them would add to this.
const events: unknown[] = [];
record({ emit: (event) => events.push(event) });
