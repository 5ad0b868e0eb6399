// Every page works without this script. It keeps live regions fresh, sends a form once, asks before deleting, and opens
// an entity's details.

const REFRESH_MS = 1500;
// A form can be sent again after this, in case its sending was stopped or ended in a download.
const SENDING_MS = 10_000;
const sending = new Set();
let pressed = false;

// Nodes that stay are changed in place, so that a click, the focus, a selection and an open menu outlast a redrawing.
function redraw(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    if (name === "open" || old.getAttribute(name) === fresh.getAttribute(name)) continue;
    if (fresh.hasAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
    else old.removeAttribute(name);
  }
  const key = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? ""}`;
  const spare = [...old.childNodes];
  const children = [...fresh.childNodes].map((child) => {
    const at = spare.findIndex((own) => key(own) === key(child));
    if (at < 0) return child;
    const [kept] = spare.splice(at, 1);
    redraw(kept, child);
    return kept;
  });
  for (const gone of spare) gone.remove();
  // Moving an element would take the focus from it, so those that stay are passed over, and the rest placed around them.
  let next = null;
  for (const child of children.reverse()) {
    const stays = child.parentNode === old && child.nodeType === Node.ELEMENT_NODE;
    const inOrder = stays && (!next || child.compareDocumentPosition(next) & Node.DOCUMENT_POSITION_FOLLOWING);
    if (!inOrder && (child.parentNode !== old || child.nextSibling !== next)) old.insertBefore(child, next);
    next = child;
  }
}

async function refresh() {
  const region = document.querySelector("[data-live]");
  if (!region) return;
  if (!document.hidden) {
    try {
      const response = await fetch(location.href, { redirect: "manual" });
      if (response.status >= 500) throw new Error(response.statusText);
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById(region.id);
      // Rows must not move under a finger, and a reload would cut off a form that is being sent.
      if (!pressed && !sending.size) {
        if (!fresh?.hasAttribute("data-live")) return location.reload();
        redraw(region, fresh);
      }
      document.getElementById("offline").hidden = true;
    } catch {
      document.getElementById("offline").hidden = false;
    }
  }
  setTimeout(refresh, REFRESH_MS);
}
setTimeout(refresh, REFRESH_MS / 3);

addEventListener("pointerdown", ({ button }) => (pressed = button === 0));
for (const name of ["pointerup", "pointercancel", "pointermove"]) {
  addEventListener(name, ({ buttons }) => (pressed &&= Boolean(buttons & 1)));
}

// On the window, so that a page's own handler has had its say.
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.method !== "post") return;
  if (sending.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm))) return event.preventDefault();
  sending.add(form);
  setTimeout(() => sending.delete(form), SENDING_MS);
});
addEventListener("pageshow", () => sending.clear());

document.addEventListener("input", ({ target }) => {
  if (target.type === "range") target.form.querySelector("output").value = target.value;
});

document.addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!target.closest("summary, form") || !menu.contains(target)) menu.open = false;
  }
  const stroke = target.closest("[data-entity]") ?? target.closest(".piece")?.querySelector("[data-entity]");
  const row = stroke && getSelection().isCollapsed && document.getElementById(stroke.dataset.entity);
  if (row) {
    row.closest("details").open = true;
    row.focus();
  }
});

document.addEventListener("keydown", ({ key, target }) => {
  if (key === "Escape") for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
  if (key === "Enter" && target.dataset.presses) document.getElementById(target.dataset.presses).click();
});
