// Every page works without this script. It keeps the parts marked data-live up to date, and runs the clocks.
"use strict";

const body = document.body;
const sleep = (seconds) => new Promise((wake) => setTimeout(wake, 1000 * seconds));
const sources = new Map([...document.querySelectorAll("[data-live]")].map((part) => [part.id, part.innerHTML]));
let loadedAt = Date.now();

function tick() {
  const two = (number) => String(number).padStart(2, "0");
  for (const clock of document.querySelectorAll("[data-seconds]")) {
    const left = Math.max(0, Math.ceil(clock.dataset.seconds - (Date.now() - loadedAt) / 1000));
    clock.textContent = `${Math.floor(left / 3600)}:${two(Math.floor(left / 60) % 60)}:${two(left % 60)}`;
  }
}

// Keeps the reader's place: the focus, and how far a table was scrolled.
function replace(part, html) {
  const stops = () => [...part.querySelectorAll("a, button, summary, [tabindex]")];
  const focused = stops().indexOf(document.activeElement);
  const scrolled = [...part.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
  part.innerHTML = html;
  part.querySelectorAll(".scroll").forEach((each, index) => (each.scrollLeft = scrolled[index] || 0));
  if (stops()[focused]) stops()[focused].focus({ preventScroll: true });
}

async function get(address, signal) {
  const response = await fetch(address, { headers: { "X-Refresh": "1" }, signal });
  // After signing out elsewhere, this is the page for signing in. What was typed here must stay.
  if (!response.ok || response.redirected) throw new Error(response.status);
  return response.text();
}

async function refresh() {
  const page = new DOMParser().parseFromString(await get(location.href), "text/html");
  for (const [id, html] of sources) {
    const fresh = page.getElementById(id);
    if (fresh && fresh.innerHTML !== html) {
      sources.set(id, fresh.innerHTML);
      replace(document.getElementById(id), fresh.innerHTML);
    }
  }
  Object.assign(body.dataset, page.body.dataset);
  loadedAt = Date.now();
  tick();
}

// Returns whether the page is due. A hidden tab holds no connection, since browsers allow only six.
async function waitForNews() {
  const { stamp, every } = body.dataset;
  if (every) await sleep(every); // It shows others' doings, of which no news is sent.
  while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
  if (every) return true;
  const stop = new AbortController();
  const abort = () => stop.abort();
  document.addEventListener("visibilitychange", abort);
  try {
    return (await get(`/changes?since=${encodeURIComponent(stamp)}`, stop.signal)) !== stamp;
  } catch (error) {
    if (stop.signal.aborted) return false;
    throw error;
  } finally {
    document.removeEventListener("visibilitychange", abort);
  }
}

async function follow() {
  const offline = document.getElementById("offline");
  for (let failures = 0; ; ) {
    try {
      if (failures || (await waitForNews())) await refresh();
      failures = 0;
      await sleep(0.2);
    } catch {
      await sleep(1 + Math.random() * Math.min(++failures, 5));
    }
    offline.hidden = failures < 2;
  }
}

// A file that is too large is refused here, where nothing that was typed is lost.
for (const input of document.querySelectorAll("input[data-most]")) {
  input.addEventListener("change", () => {
    input.setCustomValidity(input.files[0] && input.files[0].size > input.dataset.most ? input.dataset.refusal : "");
    input.reportValidity();
  });
}
// What is typed outlasts a look at another page. It stays in this tab, until its author signs out.
for (const form of document.querySelectorAll("form[data-draft]")) {
  const { source, language, file } = form.elements;
  if (!source) continue;
  const key = form.dataset.draft;
  const draft = JSON.parse(sessionStorage.getItem(key));
  if (draft) [source.value, language.value] = draft;
  source.addEventListener("input", () => { // Whichever of the two came last is meant.
    file.value = "";
    file.setCustomValidity("");
  });
  form.addEventListener("input", () => sessionStorage.setItem(key, JSON.stringify([source.value, language.value])));
  form.addEventListener("submit", () => file.files.length && sessionStorage.removeItem(key)); // The file is newer.
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.confirm && !confirm(form.dataset.confirm)) event.preventDefault();
  if (form.getAttribute("action") === "/sign-out") sessionStorage.clear();
});

tick();
setInterval(tick, 500);
if (body.dataset.stamp) follow();
