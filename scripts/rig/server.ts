import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';

/** By path: a page of HTML, or a handler. */
export type Routes = Record<string, string | RequestListener>;

export interface Site {
  url(path: string): string;
  /** The same server under another name, which the browser takes for another site. */
  otherUrl(path: string): string;
  close(): void;
}

/** Serves on a free loopback port. A route that ends in `/*` takes all paths below it. */
export async function serve(routes: Routes): Promise<Site> {
  const server = createServer((request, response) => {
    const path = (request.url ?? '/').replace(/\?.*/, '');
    const route = routes[path] ?? routes[`/${path.split('/')[1]}/*`];
    if (typeof route === 'function') return route(request, response);
    const status = route ? 200 : path === '/favicon.ico' ? 204 : 404;
    response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(route);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: (path) => `http://127.0.0.1:${port}${path}`,
    otherUrl: (path) => `http://localhost:${port}${path}`,
    close: () => server.close().closeAllConnections(),
  };
}
