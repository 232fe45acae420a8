// Saving a trustee's key under a passphrase, and restoring it in another browser.
import { backUpTrustee, memoryStore, restoreTrustee } from 'blindsum/board';
import { onSubmit } from '../shared/actions.js';
import { byId, element } from '../shared/dom.js';
import { codeOf, FieldError } from '../shared/failure.js';
import { fileName, saveFile } from '../shared/files.js';
import { linkTo } from '../shared/links.js';
import { trusteeStore } from '../shared/secrets.js';
import { forget, recallAll } from '../shared/store.js';
import { changeDuty, dutyOf } from './duty.js';

const MIN_PASSPHRASE = 12;
const MAX_BACKUP_BYTES = 1e6;

export function backupForm(id: string, title: string): HTMLElement {
  const newField = (): HTMLInputElement =>
    element('input', { type: 'password', autocomplete: 'new-password' });
  const [first, second] = [newField(), newField()];
  const advice = `At least ${MIN_PASSPHRASE} characters, such as four random words. Write it down.`;
  const form = element(
    'form',
    { noValidate: true },
    element('label', {}, 'A passphrase', element('span', { className: 'hint' }, advice), first),
    element('label', {}, 'The same again', second),
    element(
      'p',
      { className: 'actions' },
      element('button', { className: 'plain' }, 'Save my backup'),
    ),
  );
  onSubmit(form, async () => {
    if ([...first.value].length < MIN_PASSPHRASE)
      throw new FieldError(first, `The passphrase needs ${MIN_PASSPHRASE} characters or more.`);
    if (first.value !== second.value) throw new FieldError(second, 'The two passphrases differ.');
    const backup = await backUpTrustee(trusteeStore(id), id, first.value);
    await changeDuty(id, () => ({ hasBackup: true }));
    saveFile(fileName(title, 'trustee.backup'), backup);
    form.reset();
  });
  return form;
}

/** Gives the id of the board whose key is now in this browser. */
async function restore(): Promise<string> {
  const [chooser, field] = [
    byId<HTMLInputElement>('backup-file'),
    byId<HTMLInputElement>('old-passphrase'),
  ];
  const file = chooser.files?.[0];
  if (!file) throw new FieldError(chooser, 'Choose your backup file.');
  const backup = new Uint8Array(await file.slice(0, MAX_BACKUP_BYTES).arrayBuffer());
  // The store is named after the board, which only the decrypted backup tells.
  const id = await restoreTrustee(memoryStore(), backup, field.value).catch((error) => {
    if (['UNAVAILABLE', 'UNSUPPORTED_VERSION', undefined].includes(codeOf(error))) throw error;
    throw new FieldError(
      field,
      "The passphrase is wrong, or this file is not a trustee's whole backup.",
    );
  });
  // Merely opening an invitation makes a key, which was never used if the trustee joined elsewhere.
  const folder = `trustee/${id}/`;
  const duty = await dutyOf(id);
  if (!duty?.key && !duty?.trustee)
    for (const name of (await recallAll(folder)).keys()) await forget(folder + name);
  await restoreTrustee(trusteeStore(id), backup, field.value).catch((error) => {
    if (codeOf(error) !== 'KEY_MISMATCH') throw error;
    throw new Error("This browser holds another trustee's key, and nobody may hold two.");
  });
  await changeDuty(id, () => ({ key: 'held', hasBackup: true }));
  return id;
}

export function offerRestoring(): void {
  onSubmit(byId('restore'), async () => {
    history.replaceState(null, '', linkTo('trustee.html', await restore()));
    location.reload();
  });
}
