// What the reference shows of a declaration: its text, its comment and its own public members.
import { type Comment, kindOf, namedIn, type Reflection, type Type } from './typedoc.js';

/** A signature, a property, or the head of a class or a type. */
export interface Part {
  of: Reflection;
  code: string;
  comment: Comment | undefined;
  /** The declarations that `code` names. */
  names: Reflection[];
}

const listOf = (items: string[]): string => (items.length ? `<${items.join(', ')}>` : '');

function partOf(
  of: Reflection,
  code: string,
  types: (Type | undefined)[],
  comment?: Comment,
): Part {
  const plain = code.replaceAll('<ArrayBufferLike>', '').replaceAll('"', "'");
  return { of, code: plain, comment: comment ?? of.comment, names: types.flatMap(namedIn) };
}

/** The start of a line that declares a member or a parameter. */
function labelOf(of: Reflection): string {
  const { name, flags, defaultValue } = of;
  const isOptional = flags.isOptional || (kindOf(of) === 'Parameter' && defaultValue !== undefined);
  const written = name.replace('__namedParameters', 'options').replace(/^\[(?=\w+\]$)/, '[Symbol.');
  const before = `${flags.isStatic ? 'static ' : ''}${flags.isRest ? '...' : ''}`;
  return `${before}${written}${isOptional ? '?' : ''}`;
}

function callOf(of: Reflection, signature: Reflection): Part {
  const { parameters = [], typeParameters = [], type, comment } = signature;
  const generics = typeParameters.map(({ name, type }) =>
    type ? `${name} extends ${type}` : name,
  );
  const list = parameters.map((parameter) => `${labelOf(parameter)}: ${parameter.type}`).join(', ');
  const code =
    kindOf(of) === 'Constructor'
      ? `new ${of.parent.name}(${list})`
      : `${labelOf(of)}${listOf(generics)}(${list}): ${type}`;
  const types = [...typeParameters, ...parameters, signature].map((one) => one.type);
  return partOf(of, code, types, comment);
}

/** A function or a method has a part for each overload; any other value has one. */
function valueParts(of: Reflection): Part[] {
  const held = kindOf(of) === 'Variable' ? of.type?.declaration?.signatures : undefined;
  const signatures = of.signatures ?? held;
  if (signatures) return signatures.map((signature) => callOf(of, signature));
  const { type, comment } = of.getSignature ?? of;
  const modifier = of.getSignature || of.flags.isReadonly ? 'readonly ' : '';
  return [partOf(of, `${modifier}${labelOf(of)}: ${type}`, [type], comment)];
}

/** A base's parameter `Held` is the type of its secret, which only subclasses see. */
const isShown = (parameter?: Reflection): boolean => parameter?.name !== 'Held';

const summaryOf = (of?: Reflection): string => JSON.stringify(of?.comment?.summary);

export function headOf(of: Reflection): Part[] {
  const { name, type, typeParameters = [], extendedTypes = [] } = of;
  const title = name + listOf(typeParameters.filter(isShown).map((parameter) => parameter.name));
  const kind = kindOf(of);
  if (kind === 'TypeAlias') return [partOf(of, `type ${title}${type ? ` = ${type}` : ''}`, [type])];
  if (kind !== 'Class' && kind !== 'Interface') return valueParts(of);

  const bases = extendedTypes.map(({ name, reflection, typeArguments = [] }) => {
    const shown = typeArguments.filter((_, at) => isShown(reflection?.typeParameters?.[at]));
    const names = [...(reflection ? [reflection] : []), ...shown.flatMap(namedIn)];
    return { text: name + listOf(shown.map(String)), names };
  });
  const heritage = bases.length ? ` extends ${bases.map(({ text }) => text).join(', ')}` : '';
  // TypeDoc lends a base's comment to what has none, of which it is seldom true.
  const isLent = extendedTypes.some(({ reflection }) => summaryOf(reflection) === summaryOf(of));
  const code = `${kind.toLowerCase()} ${title}${heritage}`;
  const names = bases.flatMap((base) => base.names);
  return [{ ...partOf(of, code, []), names, comment: isLent ? undefined : of.comment }];
}

/** A constructor that takes nothing, or what no entry exports, is the package's own. */
export function membersOf(of: Reflection, exported: ReadonlySet<Reflection>): Part[] {
  const isPublic = (part: Part): boolean =>
    kindOf(part.of) !== 'Constructor' ||
    (!part.code.endsWith('()') && part.names.every((named) => exported.has(named)));
  return (of.children ?? [])
    .filter(({ flags }) => !flags.isInherited)
    .flatMap(valueParts)
    .filter(isPublic);
}
