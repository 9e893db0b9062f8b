// The access key: asking for it, and keeping it in this browser.

import { fixture, h } from "./dom.js";

const NAME = "newsecho-key";

/** @type {Promise<boolean> | undefined} */
let asking;

/** @type {{ key: string, storage: Storage } | undefined} A typed key replaces the kept one only once it has worked. */
let onTrial;

/** @returns {Record<string, string>} */
export function authorization() {
  const key = onTrial?.key ?? sessionStorage.getItem(NAME) ?? localStorage.getItem(NAME);
  return key ? { authorization: `Bearer ${key}` } : {};
}

/**
 * Says whether there is another key to try. Requests that fail together share one dialog.
 * @param {Record<string, string>} refused The headers that were sent.
 * @param {string} reason
 */
export async function askForKey(refused, reason) {
  if (refused.authorization !== authorization().authorization) return true;
  asking ??= ask(refused.authorization && reason).finally(() => {
    asking = undefined;
  });
  return asking;
}

/** @param {string | undefined} refusal */
async function ask(refusal) {
  const key = h("input", { type: "password", required: true, pattern: "\\s*[!-~]+\\s*", autofocus: true });
  const remember = h("input", { type: "checkbox" });
  const dialog = h("dialog", { "aria-labelledby": "key-heading" });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const form = h(
    "form",
    { method: "dialog", class: "stack" },
    h("h2", { id: "key-heading" }, "This server needs a key"),
    refusal ? h("p", "problem", refusal) : h("p", "quiet", "Whoever runs the server can give you one."),
    h("label", "field", "Key", key),
    h("label", "choice", remember, "Remember it on this device"),
    h("div", "row", h("button", { class: "primary", value: "use" }, "Continue"), cancel),
  );
  dialog.append(form);
  document.body.append(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  dialog.remove();
  onTrial =
    dialog.returnValue === "use"
      ? { key: key.value.trim(), storage: remember.checked ? localStorage : sessionStorage }
      : undefined;
  return !!onTrial;
}

/** @param {Record<string, string>} accepted The headers of a request that succeeded. */
export function keepKey(accepted) {
  if (!onTrial || accepted.authorization !== authorization().authorization) return;
  forget();
  onTrial.storage.setItem(NAME, onTrial.key);
  onTrial = undefined;
  forgetButton.hidden = false;
}

function forget() {
  sessionStorage.removeItem(NAME);
  localStorage.removeItem(NAME);
}

const forgetButton = fixture("#forget-key");
forgetButton.hidden = !authorization().authorization;
forgetButton.addEventListener("click", () => {
  forget();
  location.reload();
});
