// A second click while the first is at work would replace its result with "confirmed already".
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
