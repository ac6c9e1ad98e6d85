// Once every page is selected, unticking a row takes out that row alone. Django's own script
// would fall back to this page's rows. Its listeners run before these.
"use strict";
addEventListener("load", () => {
  const form = document.getElementById("changelist-form");
  const boxes = [...form.querySelectorAll(".action-select")];
  if (!boxes.length) return;
  const part = (name) => form.querySelector(`.actions .${name}`);
  const unticked = () => boxes.filter((box) => !box.checked);
  let isEveryPage = false;

  function show() {
    const count = unticked().length;
    if (count === boxes.length) isEveryPage = false;
    if (!isEveryPage) return;
    const shown = { "action-counter": false, question: false, all: true, clear: true, except: count > 0 };
    for (const [name, isShown] of Object.entries(shown)) part(name).classList.toggle("hidden", !isShown);
    part("except b").textContent = count;
  }

  function selectEveryPage() {
    isEveryPage = true;
    show();
    // The link that had the focus is hidden now.
    part("clear a").focus();
  }

  part("question a")?.addEventListener("click", selectEveryPage);
  part("clear a")?.addEventListener("click", show);
  form.addEventListener("change", show);
  addEventListener("pageshow", show);
  form.addEventListener("formdata", ({ formData }) => {
    formData.set("select_across", Number(isEveryPage));
    if (isEveryPage) for (const box of unticked()) formData.append("unticked", box.value);
  });

  // "Go back" from a confirmation says which rows were ticked.
  const ticked = location.hash.match(/^#ticked=(.+)/)?.[1].split(",");
  if (!ticked) return;
  history.replaceState(null, "", location.pathname + location.search);
  for (const box of unticked()) if (ticked.includes(box.value)) box.click();
  if (ticked.includes("all") && part("all")) selectEveryPage();
});
