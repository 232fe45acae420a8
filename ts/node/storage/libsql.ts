// libsql's loader, which finds its binary at run time and so must stay out of a user's bundle.
// sqlite-file.ts imports it as `blindsum/internal/libsql`, a name that resolves from a bundle too.
export { default } from 'libsql';
