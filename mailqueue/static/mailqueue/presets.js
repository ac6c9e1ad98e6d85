// Choosing a host fills in the caps, which staff then save.
"use strict";
document.getElementById("preset").addEventListener("change", ({ target }) => {
  for (const [name, cap] of Object.entries(target.selectedOptions[0].dataset)) {
    target.form.elements[name].value = cap;
  }
});
