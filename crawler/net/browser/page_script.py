"""The script that runs in each page before the page's own. It is a string, since an egg holds only modules.

It leaves `__rampilo.settle()` and `__rampilo.advance()`. Nothing here guards the network: a page can undo it all.
"""

from crawler.net.browser.growing_script import CONTROLS, GROWING, MERGING

# What a visitor who only reads would not set off.
_RESTRAINT = r"""
const wrap = (owner, name, around) => {
  const original = owner[name];
  if (original) owner[name] = function (...args) { return around(original.bind(this), args, this); };
};
let forward = null, hasCookies = false;
window.open = () => null;
window.print = () => {};
navigator.sendBeacon = () => true;
HTMLFormElement.prototype.submit = HTMLFormElement.prototype.requestSubmit = () => {};
addEventListener("submit", event => { event.preventDefault(); event.stopImmediatePropagation(); }, true);
window.navigation?.addEventListener("navigate", event => {
  if (event.destination.sameDocument || !event.cancelable) return;
  event.preventDefault();
  if (!rounds && event.navigationType !== "reload") forward ??= event.destination.url;
});

// A tab shows many pages, and none may see what an earlier one left. But what is large is a cache, such as
// a search index, which every page would build again by reading the whole site.
const SMALLEST_CACHE = 16000;
for (const name of ["localStorage", "sessionStorage"]) {
  const {get} = Object.getOwnPropertyDescriptor(window, name);
  let storage;
  const emptied = () => {
    if (storage) return storage;
    storage = get.call(window);
    if (!Object.values(storage).some(value => value.length >= SMALLEST_CACHE)) storage.clear();
    return storage;
  };
  Object.defineProperty(window, name, {get: emptied, configurable: true});
}
const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
const setCookie = function (value) { hasCookies = true; cookie.set.call(this, value); };
Object.defineProperty(Document.prototype, "cookie", {...cookie, set: setCookie});
"""

# Knows what the page still waits for, and when its text last changed.
_SETTLING = r"""
const later = setTimeout.bind(window), cancel = clearTimeout.bind(window), whenIdle = requestIdleCallback.bind(window);
const nextFrame = requestAnimationFrame.bind(window), now = performance.now.bind(performance);
const SLICE = 1000, QUIET = 40, QUIET_OFF_THREAD = 400, LONGEST_CHAIN = 3, BARE = 40;
const timers = new Set(), shadows = new Map();
let loading = 0, chain = 0, longestTimer = 3000, quiet = QUIET, stirred = 0, changed = 0, dirty = true, text = "";

const landed = () => { loading--; stirred = now(); };
const awaited = promise => { loading++; return promise.finally(landed); };
wrap(window, "fetch", (fetch, args) => {
  const {keepalive, mode} = args[1] ?? args[0] ?? {};
  const isBeacon = mode === "no-cors" || (keepalive && (args[1] ?? args[0]).method?.toUpperCase() === "POST");
  return isBeacon ? Promise.resolve(new Response(null, {status: 204})) : awaited(fetch(...args));
});
const garbled = new Set();  // URLs whose answer was not the JSON that the page expected
wrap(Response.prototype, "json", (read, _, {url, status}) => awaited(read()).catch(error => {
  if (error instanceof SyntaxError && status === 200) garbled.add(url);
  throw error;
}));
for (const name of ["text", "arrayBuffer", "blob"]) wrap(Response.prototype, name, read => awaited(read()));
wrap(XMLHttpRequest.prototype, "send", (send, args, request) => {
  send(...args);
  if (request.readyState !== 4) { loading++; request.addEventListener("loadend", landed, {once: true}); }
});

// A timer that was set by a timer that was set by a timer is a loop, and not a delay.
for (const [set, clear] of [
  ["setTimeout", "clearTimeout"], ["setInterval", "clearInterval"], ["requestAnimationFrame", "cancelAnimationFrame"],
]) {
  const family = set === "requestAnimationFrame" ? "frame" : "timer";
  wrap(window, set, (start, [callback, ...rest]) => {
    if (typeof callback !== "function") return start(callback, ...rest);
    const links = chain + 1, id = start(function (...args) {
      if (timers.delete(family + id)) stirred = now();
      chain = links;
      try { return callback.apply(this, args); } finally { chain = 0; }
    }, ...rest);
    if (links <= LONGEST_CHAIN && !(rest[0] > longestTimer)) timers.add(family + id);
    return id;
  });
  wrap(window, clear, (stop, [id]) => { timers.delete(family + id); stop(id); });
}

// What runs on another thread cannot be watched.
const offThread = (call, args) => { quiet = QUIET_OFF_THREAD; return call(...args); };
wrap(Worker.prototype, "postMessage", offThread);
wrap(IDBFactory.prototype, "open", offThread);
for (const name of ["instantiate", "instantiateStreaming"]) wrap(WebAssembly, name, offThread);
new PerformanceObserver(list => {
  const loaded = performance.getEntriesByType("navigation")[0]?.domInteractive || Infinity;
  if (list.getEntries().some(entry => entry.initiatorType === "script" && entry.startTime >= loaded)) {
    stirred = now();
    quiet = Math.max(quiet, QUIET_OFF_THREAD / 2);
  }
}).observe({type: "resource"});

const mutations = new MutationObserver(() => { dirty = true; });
const watch = root => mutations.observe(root, {subtree: true, childList: true, characterData: true});
watch(document);
wrap(Element.prototype, "attachShadow", (attach, args, host) => {
  const root = attach(...args);
  shadows.set(host, root);
  watch(root);
  return root;
});

const roots = () => [document.body ?? document, ...[...shadows.values()].filter(root => root.isConnected)];
const all = selector => roots().flatMap(root => [...root.querySelectorAll(selector)]);
function phrases() {
  const found = [];
  for (const root of roots()) {
    for (const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT); walker.nextNode();) {
      const {data, parentNode} = walker.currentNode, phrase = data.trim();
      if (phrase && !/^(script|style|noscript)$/.test(parentNode.localName)) found.push(phrase);
    }
  }
  return found;
}

async function settle() {
  for (const began = now(); ;) {
    await new Promise(done => later(done, QUIET));
    const nudge = later(() => nextFrame(() => {}), QUIET);  // Chromium may begin no idle period until its next frame
    const {didTimeout: busy} = await new Promise(done => whenIdle(done, {timeout: SLICE / 2}));
    cancel(nudge);
    if (dirty) {
      const fresh = phrases().join("\n");
      if (fresh !== text) [text, changed] = [fresh, now()];
      dirty = false;
    }
    const waits = busy || loading > 0 || timers.size > 0 || document.readyState !== "complete";
    const bare = text.length < BARE && !forward;
    const calm = !waits && !bare && now() - Math.max(changed, stirred) >= quiet;
    if (calm || now() - began > SLICE) return {calm, bare, busy, unchanged: (now() - changed) / 1000};
  }
}
"""

# The page as HTML that reads the same without scripts.
_SNAPSHOT = r"""
function composed(node, inert) {
  const copy = inert.importNode(node, false), shadow = shadows.get(node) ?? node.shadowRoot;
  const slotted = node.localName === "slot" ? node.assignedNodes() : [];
  for (const child of slotted.length ? slotted : (shadow ?? node).childNodes) copy.append(composed(child, inert));
  return copy;
}

// Some routers name a heading by a parameter: #/setup?id=install. A page that does so for itself does so for all.
function turnParametersIntoAnchors(links) {
  const HEADINGS = "h1, h2, h3, h4, h5, h6";
  const decoded = part => { try { return decodeURIComponent(part); } catch { return part; } };
  const partsOf = link => /^([^#]*#[\/!][^?#]*)\?(\w+)=([^&#]+)$/.exec(link.getAttribute("href")) ?? [];
  const own = links.find(link => link.closest(HEADINGS)?.id === decoded(partsOf(link)[3]));
  const [, ownRoute, name] = own ? partsOf(own) : [];
  for (const link of own ? links : []) {
    const [, route, parameter, id] = partsOf(link);
    if (parameter === name) link.setAttribute("href", `${route === ownRoute ? "" : route}#${id}`);
  }
}

function snapshot() {
  const inert = document.implementation.createHTMLDocument(""), root = document.documentElement;
  const copy = shadows.size ? composed(root, inert) : inert.importNode(root, true);
  for (const node of copy.querySelectorAll('script:not([type$="ld+json"]), style, noscript')) node.remove();
  if (document.baseURI.split("#")[0] !== firstUrl.split("#")[0]) {  // links are relative to where the router went
    copy.querySelector("head")?.prepend(Object.assign(inert.createElement("base"), {href: document.baseURI}));
  }
  return copy;
}
const firstUrl = location.href;
"""

PAGE_SCRIPT = f"""(() => {{
if (window !== top || location.protocol === "about:") return;
{_RESTRAINT}{_SETTLING}{_SNAPSHOT}{MERGING}{CONTROLS}{GROWING}
Object.defineProperty(window, "__rampilo", {{value: Object.freeze({{settle, advance}})}});
}})()"""
