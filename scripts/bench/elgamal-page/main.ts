import { toText } from 'blindsum';
import { importPublicKey } from 'blindsum/elgamal';

const publicKey = await importPublicKey(await (await fetch('public.key')).text());
const output = document.body.appendChild(document.createElement('output'));
output.value = toText(publicKey.encrypt(42));
