// A double click would post twice, and "Send again" would give every customer two copies.
"use strict";
{
  let isPosted = false;
  // Also when the Back button brings the page out of the browser's cache.
  addEventListener("pageshow", () => (isPosted = false));
  document.getElementById("question").addEventListener("submit", (event) => {
    if (isPosted) event.preventDefault();
    isPosted = true;
  });
}
