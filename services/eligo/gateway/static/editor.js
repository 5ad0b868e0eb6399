// The editor works without this script. It adds keys, words selected by pointer, and a result that follows each field.

const PAUSE_MS = 350;
const editor = () => document.getElementById("editor");
let pending, timer, leaving;
let onTools = false;

async function send(action) {
  clearTimeout(timer);
  pending?.abort();
  const { signal } = (pending = new AbortController());
  const body = new URLSearchParams(new FormData(editor()));
  body.set("action", action);
  const offline = document.getElementById("offline");
  try {
    const response = await fetch(location.href, { method: "POST", body, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    offline.hidden = Boolean(page.getElementById("editor"));
    return offline.hidden ? page : null;
  } catch {
    if (!signal.aborted) offline.hidden = false;
  }
}

// Only what is shown changes, and no field, so that nothing is taken from under a person's fingers.
async function follow() {
  const page = await send("live");
  const failed = page?.getElementById("problem").children.length;
  const typing = document.getElementById("outline").disabled;
  for (const old of page ? editor().querySelectorAll("[data-fresh]") : []) {
    const fresh = page.getElementById(old.id);
    const wanted = failed ? ["problem", "result"].includes(old.id) : !(typing && old.closest("#outline, #notation"));
    if (fresh && wanted && !old.contains(document.activeElement)) old.replaceChildren(...fresh.childNodes);
  }
}

async function step(action) {
  const form = editor();
  const focused = document.activeElement.name;
  form.ariaBusy = "true";
  const fresh = (await send(action))?.getElementById("editor");
  form.ariaBusy = "false";
  if (!fresh) return;
  for (const open of form.querySelectorAll("details[id][open]")) fresh.querySelector(`#${CSS.escape(open.id)}`)?.setAttribute("open", "");
  onTools = false;
  form.replaceWith(fresh);
  const problem = fresh.querySelector("#problem p");
  const part = fresh.querySelector("[data-part][open] > summary");
  const focusing = action.startsWith("suggest ") ? `${action.split(" ")[1]}.search` : focused;
  const again = focusing !== "action" && fresh.querySelector(`[name="${CSS.escape(focusing ?? "")}"]`);
  if (again) again.closest("details")?.setAttribute("open", "");
  (fresh.querySelector("#cut button") ?? part ?? (again || fresh.querySelector("#p0"))).focus();
  problem?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("submit", (event) => {
  const { name, value } = event.submitter ?? {};
  if (leaving || editor().ariaBusy === "true") return event.preventDefault();
  leaving = name !== "action" || value.startsWith("save");
  if (leaving) return clearTimeout(timer);
  event.preventDefault();
  step(value);
});

document.addEventListener("input", ({ target }) => {
  if (!editor().contains(target) || ["words", "to"].includes(target.name)) {
    if (target.name === "words") editor().elements.at.value = "";
    return;
  }
  editor().dataset.changed = "";
  // A form that is being typed takes the outline's place.
  if (target.name === "form") {
    for (const id of ["outline", "tools"]) document.getElementById(id).disabled = true;
  }
  clearTimeout(timer);
  timer = setTimeout(follow, target.matches("select, [type=checkbox], [type=radio]") ? 0 : PAUSE_MS);
});

// The part that a person opens is the one that words are added to.
document.addEventListener("click", ({ target }) => {
  const part = target.closest("[data-part] > summary")?.parentNode;
  if (part) editor().elements.to.value = part.open ? "" : part.dataset.part;
});

document.addEventListener("pointerdown", ({ target }) => (onTools = Boolean(target.closest("#tools.selected"))));

document.addEventListener("selectionchange", () => {
  const selection = getSelection();
  const range = selection.rangeCount && !selection.isCollapsed && selection.getRangeAt(0).cloneRange();
  const text = range && [...document.querySelectorAll("#passage .marked")].find((own) => range.intersectsNode(own));
  // On a phone the tools then come to the words. They stay while a finger is on them, which ends the selection.
  document.getElementById("tools").classList.toggle("selected", Boolean(text) || onTools);
  if (!text) return;
  if (!text.contains(range.startContainer)) range.setStart(text, 0);
  if (!text.contains(range.endContainer)) range.setEnd(text, text.childNodes.length);
  const before = new Range();
  before.setStart(text, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const [, space, words] = range.toString().match(/^(\s*)(.*?)\s*$/s);
  const { elements } = editor();
  elements.words.value = words;
  // The server counts characters, where a string's length counts UTF-16 units.
  elements.at.value = Number(text.parentNode.dataset.start) + [...(before.toString() + space)].length;
});

document.addEventListener("keydown", (event) => {
  const inField = event.target.matches("select, textarea, input:not([type=checkbox], [type=radio])");
  if (event.key === "Escape" && inField) return (event.target.closest("details")?.firstElementChild ?? document.querySelector("#tools button")).focus();
  // Typed words are not yet anything: the next key says what they become.
  if (event.key === "Enter" && event.target.name === "words" && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    return document.querySelector("#tools button").focus();
  }
  const saving = event.key === "Enter" && (event.ctrlKey || event.metaKey);
  if (event.repeat || (!saving && (inField || event.ctrlKey || event.metaKey || event.altKey))) return;
  const control = document.querySelector(`[data-key="${CSS.escape(saving ? "a" : event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.select(), control.focus();
  else control.click();
});

addEventListener("beforeunload", (event) => {
  if (!leaving && "changed" in editor().dataset) event.preventDefault();
});
addEventListener("pageshow", () => (leaving = false));
