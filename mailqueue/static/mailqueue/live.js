// Keeps the page's [data-live] parts in step with the same parts at this script's data-url.
"use strict";
{
  const EVERY_MS = 2000;
  const PATIENCE_MS = 15000;
  const url = document.currentScript.dataset.url;

  // Changes only what differs, so that a button keeps its focus and a click on it is not lost.
  function update(shown, fresh) {
    if (shown.isEqualNode(fresh)) return;
    const isAlike =
      shown.tagName &&
      shown.tagName === fresh.tagName &&
      shown.childNodes.length === fresh.childNodes.length &&
      `${shown.getAttributeNames()}` === `${fresh.getAttributeNames()}`;
    if (!isAlike) return shown.replaceWith(fresh.cloneNode(true));
    for (const { name, value } of fresh.attributes) shown.setAttribute(name, value);
    [...fresh.childNodes].forEach((child, index) => update(shown.childNodes[index], child));
  }

  async function refresh() {
    const response = await fetch(url, { signal: AbortSignal.timeout(PATIENCE_MS) });
    // The session has ended, and this is the login page.
    if (response.redirected) return location.reload();
    if (!response.ok) throw new Error(response.statusText);
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of fresh.querySelectorAll("[data-live]")) {
      update(document.getElementById(part.id), part);
    }
  }

  async function poll() {
    if (!document.hidden) {
      document.getElementById("offline").hidden = await refresh().then(() => true, () => false);
    }
    setTimeout(poll, EVERY_MS);
  }

  setTimeout(poll, EVERY_MS);
}
