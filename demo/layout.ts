// The one layout of the pages, applied when they are built, so that it needs no script.
import type { Plugin } from 'vite';

/** The navigation. A page names its entry in `<body data-section>`. */
const SECTIONS = [
  { name: 'election', label: 'Election', href: './election.html' },
  { name: 'auction', label: 'Auction', href: './auction.html' },
  { name: 'survey', label: 'Survey', href: './survey.html' },
  { name: 'vote', label: 'Vote', href: './vote.html' },
  { name: 'playground', label: 'Playground', href: './playground.html' },
];

const MARK =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" aria-hidden="true"><rect width="24" height="24" rx="6" fill="#2f4bc0"/><path d="M17 6.5H7.5l5 5.5-5 5.5H17" fill="none" stroke="#fff" stroke-width="2.2" stroke-linecap="round" stroke-linejoin="round"/></svg>';

const HEAD = `
    <meta charset="utf-8" />
    <meta name="viewport" content="width=device-width, initial-scale=1" />
    <meta name="color-scheme" content="light dark" />
    <link rel="icon" href="data:image/svg+xml,${encodeURIComponent(MARK)}" />
    <link rel="stylesheet" href="/shared/style.css" />`;

function header(section: string): string {
  const links = SECTIONS.map(
    ({ name, label, href }) =>
      `<a href="${href}"${name === section ? ' aria-current="true"' : ''}>${label}</a>`,
  );
  return `
    <header class="site">
      <a class="brand" href="./">${MARK}blindsum</a>
      <nav aria-label="Site">${links.join('')}</nav>
    </header>
    <noscript><p class="note warn">These pages encrypt in your browser, so they need JavaScript.</p></noscript>`;
}

const FOOTER = `
    <footer class="site">blindsum is free software under the MIT licence. It has not been audited.</footer>
    <div id="status-line">
      <div>
        <p id="status" role="status"></p>
        <p id="problem" role="alert"></p>
        <p id="connection" role="status"></p>
      </div>
      <button id="dismiss" type="button" aria-label="Dismiss the message">×</button>
    </div>`;

function withLayout(html: string): string {
  const body = /<body data-section="(\w+)"[^>]*>/.exec(html);
  if (!body) return html;
  return html
    .replace('<head>', `<head>${HEAD}`)
    .replace('</title>', ' · blindsum</title>')
    .replace(body[0], body[0] + header(body[1] as string))
    .replace('</body>', `${FOOTER}</body>`);
}

export const layout: Plugin = {
  name: 'layout',
  transformIndexHtml: { order: 'pre', handler: withLayout },
};
