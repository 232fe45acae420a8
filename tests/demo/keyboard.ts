// A person at a browser who has no pointer.
import { expect, vi } from 'vitest';

export function byKeyboard({ page }) {
  const reach = async (target) => {
    const handle = await target.elementHandle();
    for (let presses = 0; presses < 100; presses++) {
      const key = await handle.evaluate((node) => {
        if (node === document.activeElement) return undefined;
        const place = node.compareDocumentPosition(document.activeElement);
        return place === Node.DOCUMENT_POSITION_FOLLOWING ? 'Shift+Tab' : 'Tab';
      });
      if (!key) return;
      await page.keyboard.press(key);
    }
    throw new Error(`Tab does not reach ${target}.`);
  };
  const idle = async () => expect(await page.locator('.working').count()).toBe(0);
  return {
    async press(name, role = 'button', key = 'Enter') {
      const target = page.getByRole(role, { name, exact: true }).last();
      await target.waitFor();
      // An action may end by moving the focus. One that asks in a dialog is still under way.
      if ((await page.locator('dialog').count()) === 0) await vi.waitFor(idle, { timeout: 60_000 });
      await reach(target);
      await page.keyboard.press(key);
    },
    async type(label, text) {
      await reach(page.getByLabel(label).filter({ visible: true }).last());
      await page.keyboard.press('ControlOrMeta+A');
      await page.keyboard.insertText(text);
    },
  };
}
