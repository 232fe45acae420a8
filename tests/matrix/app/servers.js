// The service and a server of boards, which run the bundled libraries and libsql's binary.
import { connectHost, createClient } from 'blindsum/client';
import { generateKeys } from 'blindsum/elgamal';
import { createService, sqliteStorage } from 'blindsum/node';
import { createBoard } from 'blindsum/server';

const url = 'https://example.org'; // each request goes straight to its server

async function withService() {
  const { publicKey, secretKey } = await generateKeys();
  const service = createService({ key: secretKey });
  await service.ready;
  const { token, fetch } = service;
  const value = await createClient({ url, token, fetch }).decrypt(publicKey.encrypt(42));
  const headers = { authorization: `Bearer ${token}` };
  const metrics = await (await fetch(new Request(`${url}/metrics`, { headers }))).text();
  await service.close();
  return { decrypted: String(value), metrics: metrics.includes('# TYPE blindsum_') };
}

async function receiptKey(path) {
  const storage = await sqliteStorage(path);
  const boards = createBoard({ storage, token: crypto.randomUUID() });
  const credential = await connectHost(url, { fetch: boards.fetch }).credential();
  await boards.close();
  await storage.close();
  return credential;
}

export async function serve() {
  const path = `${crypto.randomUUID()}.sqlite`;
  const [made, reopened] = [await receiptKey(path), await receiptKey(path)];
  return { ...(await withService()), sameReceiptKey: made === reopened };
}
