// A Cloudflare Worker that asks the service, and prints what came of each call.
import { createClient } from 'blindsum/client';

export default {
  async test(_, { SERVICE: url, TOKEN: token, CIPHERTEXT: bytes }) {
    const ciphertext = new Uint8Array(bytes);
    const decrypt = (options, bounds) =>
      createClient({ url, token, ...options })
        .decrypt(ciphertext, bounds)
        .then(String, ({ code, message }) => `${code}: ${message}`);
    const outcomes = {
      healthy: await createClient({ url }).healthy(),
      plaintext: await decrypt({}),
      outOfBounds: await decrypt({}, { max: 10 }),
      afterRetry: await decrypt({ url: `${url}/busy` }),
      afterHeartbeats: await decrypt({ url: `${url}/slow` }),
      redirected: await decrypt({ url: `${url}/moved` }),
    };
    console.log(JSON.stringify(outcomes));
  },
};
