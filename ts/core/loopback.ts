/**
 * Whether what is sent to a host stays on this machine. The host is a name or an address, with or
 * without the brackets that a URL puts around IPv6.
 */
export function isLoopback(host: string): boolean {
  try {
    // The parser gives every address its one usual spelling.
    const { hostname } = new URL(`http://${/^[^[].*:|^:/.test(host) ? `[${host}]` : host}`);
    return /^(localhost|127(\.\d+){3}|\[::1\]|\[::ffff:7f\w\w:\w+\])$/.test(hostname);
  } catch {
    return false;
  }
}
