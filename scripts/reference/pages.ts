// The reference as Markdown: a page for each entry, and an index.
import { posix, relative } from 'node:path';
import { ROOT } from '../run.js';
import { headOf, membersOf, type Part } from './declarations.js';
import { type Comment, type Entry, kindOf, type Reflection } from './typedoc.js';

const ORDER = ['Function', 'Variable', 'Class', 'Interface', 'TypeAlias'];

const fileOf = ({ name }: Entry): string =>
  `${posix.relative('blindsum', name).replaceAll('/', '-') || 'blindsum'}.md`;
const targetOf = (item: Reflection): Reflection => item.getTargetReflectionDeep?.() ?? item;
const textOf = (parts: Comment['summary'] = []): string =>
  parts
    .map(({ text }) => text)
    .join('')
    .replace(/\bdocs\/([\w/-]+\.md(?:#[\w-]+)?)/g, '[$1](../$1)')
    .trim();
const paragraphs = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');

function proseOf(comment: Comment | undefined): string {
  const tags = (comment?.blockTags ?? []).map(({ tag, content }) =>
    tag === '@example' ? textOf(content) : `**${tag.slice(1)}** ${textOf(content)}`,
  );
  return paragraphs(textOf(comment?.summary), ...tags);
}

export class Reference {
  readonly #entries: Entry[];
  readonly #exported: Set<Reflection>;
  /** What each page describes: its exports, and what those name that no earlier page has. */
  readonly #contents = new Map<Entry, Reflection[]>();
  readonly #links = new Map<Reflection, string>();

  constructor(entries: Entry[]) {
    this.#entries = entries;
    this.#exported = new Set(entries.flatMap(({ exports }) => exports.map(targetOf)));
    const placed = new Set(this.#exported);
    for (const entry of entries) {
      const rank = (item: Reflection): number => ORDER.indexOf(kindOf(item));
      const items = entry.exports
        .filter((item) => targetOf(item) === item)
        .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name, 'en'));
      const anchors: string[] = [];
      for (const item of items) {
        const anchor = item.name.toLowerCase();
        const repeats = anchors.filter((earlier) => earlier === anchor).length;
        anchors.push(anchor);
        this.#links.set(item, `${fileOf(entry)}#${anchor}${repeats ? `-${repeats}` : ''}`);
        for (const named of this.#partsOf(item).flatMap(({ names }) => names)) {
          if (!placed.has(named)) items.push(named);
          placed.add(named);
        }
      }
      this.#contents.set(entry, items);
    }
  }

  #partsOf(item: Reflection): Part[] {
    return [...headOf(item), ...membersOf(item, this.#exported)];
  }

  /** Each entry, declaration and member that has no summary, after its source file. */
  undocumented(): string[] {
    const parts = [...this.#contents].flatMap(([{ module }, items]) => [
      { of: module, comment: module.comment },
      ...items.flatMap((item) => this.#partsOf(item)),
    ]);
    return parts
      .filter(({ comment }) => !textOf(comment?.summary))
      .map(({ of }) => {
        const source = relative(ROOT, of.sources?.[0]?.fullFileName ?? '');
        const isMember = !['Module', 'Project'].includes(kindOf(of.parent));
        return `${source}: ${isMember ? `${of.parent.name}.` : ''}${of.name}`;
      });
  }

  #linksTo(items: Reflection[]): string {
    const links = items.map((item) => `[\`${item.name}\`](${this.#links.get(targetOf(item))})`);
    return [...new Set(links)].join(',\n');
  }

  #section(item: Reflection): string {
    const heads = headOf(item).map(({ code, comment }) =>
      paragraphs(`\`\`\`ts\n${code}\n\`\`\``, proseOf(comment)),
    );
    const members = membersOf(item, this.#exported).map(({ code, comment }) =>
      `- \`${code}\`\\\n${proseOf(comment)}`.replace(/\n(?=.)/g, '\n  '),
    );
    const named = this.#partsOf(item).flatMap(({ names }) => names.filter((one) => one !== item));
    return paragraphs(
      `## ${item.name}`,
      this.#exported.has(item) ? '' : '_Other types name this one, but it cannot be imported._',
      ...heads,
      members.join('\n'),
      named.length ? `See ${this.#linksTo(named)}.` : '',
    );
  }

  #page(entry: Entry, items: Reflection[]): string {
    const own = items.filter((item) => this.#exported.has(item));
    const borrowed = entry.exports.filter((item) => targetOf(item) !== item);
    return paragraphs(
      `# ${entry.name}`,
      proseOf(entry.module.comment),
      `Exports ${this.#linksTo([...own, ...borrowed])}.`,
      ...items.map((item) => this.#section(item)),
    ).replaceAll(`](${fileOf(entry)}#`, '](#');
  }

  #index(): string {
    const rows = this.#entries.map((entry) => {
      const summary = textOf(entry.module.comment?.summary).replace(/\s+/g, ' ');
      const topic = summary.replace(/(: `blindsum[^`]*`)?\.( .*)?$/, '');
      return `| [\`${entry.name}\`](${fileOf(entry)}) | ${topic} |`;
    });
    return paragraphs(
      '# Reference',
      'Every export, with its type. A class or an interface lists only its own members, and links to\nwhat it extends. See also the [rules for every call](../guides/encrypt.md#rules-for-every-call), the\n[errors and limits](../errors.md), and the [commands](commands.md).',
      ['| import | holds |', '|---|---|', ...rows].join('\n'),
    );
  }

  /** The text of each file, by its name. */
  files(): Map<string, string> {
    const files = new Map([['README.md', this.#index()]]);
    for (const [entry, items] of this.#contents) files.set(fileOf(entry), this.#page(entry, items));
    return files;
  }
}
