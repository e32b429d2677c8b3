"""The script that runs in each page before the page's own. It is a string, since an egg holds only modules.

It leaves `__rampilo.settle()` and `__rampilo.advance()`. Nothing here guards the network: a page can undo it all.
"""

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
const later = setTimeout.bind(window), whenIdle = requestIdleCallback.bind(window);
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
for (const name of ["json", "text", "arrayBuffer", "blob"]) wrap(Response.prototype, name, read => awaited(read()));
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
    const {didTimeout: busy} = await new Promise(done => whenIdle(done, {timeout: SLICE / 2}));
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

# Scrolls, and presses "load more", for as long as either brings more.
_GROWING = r"""
const MOST_STEPS = 60, MOST_LOST = 0.2;
const MORE_WORDS = new RegExp(
  "^(?:(?:load|show|see|view) (?:\\w+ )?(?:more|older)(?: .*)?|more(?: \\w+)?|older \\w+" +
  "|.*περισσ[οό]τερ.*|(?:.* )?pli(?:ajn?)?(?: .*)?|(?:mehr|weitere)(?: .*)?|(?:.* )(?:plus|más|mais|altri|più)" +
  "|(?:.* )?(?:meer|więcej|ещё|еще|больше)(?: .*)?)$");
const MORE_NAMES = /(?:load|show)[-_]?more/i;
const watched = new Set(), scrollers = new Set(), links = new Map(), inVain = new WeakSet();
let rounds = 0, kept, before, last, address;

wrap(IntersectionObserver.prototype, "observe", (observe, [target]) => {
  if (!/^(img|picture|video|iframe|a)$/.test(target?.localName)) watched.add(target);
  observe(target);
});
wrap(EventTarget.prototype, "addEventListener", (add, args, target) => {
  if (args[0] === "scroll") scrollers.add(target instanceof Element ? target : null);
  return add(...args);
});

function scrollables() {
  if (window.onscroll || document.onscroll) scrollers.add(null);
  const boxes = [...scrollers].map(box => box ?? document.scrollingElement);
  return boxes.filter(box => box?.isConnected && box.scrollHeight > box.clientHeight + 1);
}

async function scroll() {
  const frame = () => new Promise(done => nextFrame(() => later(done)));
  const targets = [...watched].filter(target => target.isConnected);
  // The last ones are visited every time, since a list's end is watched once and moves down.
  for (const target of targets.slice(0, -3)) watched.delete(target);
  await frame();
  for (const target of targets.slice(-MOST_STEPS)) {
    const {top, bottom} = target.getBoundingClientRect();
    if (top < innerHeight && bottom > 0) continue;
    target.scrollIntoView({behavior: "instant", block: "center"});
    await frame();
  }
  for (const box of scrollables()) {
    const end = box.scrollHeight - box.clientHeight, step = Math.max(box.clientHeight, end / MOST_STEPS);
    for (let top = box.scrollTop; top < end;) {
      box.scrollTo({top: top += step, behavior: "instant"});
      await frame();
    }
  }
}

function moreButton() {
  return all("button, [role=button], input[type=button], a, [class*=more i], [id*=more i]").findLast(button => {
    const label = (button.textContent || button.value || "").toLowerCase().match(/[\p{L}\d]+/gu)?.join(" ") ?? "";
    const isControl = button.matches("button, [role=button], input, a");
    if (label.length > 50 || inVain.has(button) || button.disabled || button.closest("nav, header")) return false;
    if (!(isControl && MORE_WORDS.test(label)) && !MORE_NAMES.test(`${button.id} ${button.className}`)) return false;
    const leadsAway = !/^(?:#!?|javascript:.*|)$/.test(button.closest("a")?.getAttribute("href") ?? "");
    const control = button.closest("button, input") ?? button, submits = control.form && control.type !== "button";
    return !leadsAway && !submits && !button.querySelector("a, button") && button.checkVisibility();
  });
}

// Call it when the page has settled. Gives null if it has acted, and the page has to settle again.
async function advance(mostRounds) {
  const known = links.size, state = {phrases: new Set(phrases()), headlines: all("h1").length, links: new Set()};
  for (const link of all("a[href]:not(svg a)")) {
    state.links.add(link.href);
    if (!links.has(link.href)) links.set(link.href, link);
  }
  let grew = true, left = false;
  address ??= location.href;
  if (before) {
    const lost = [...before.phrases].filter(phrase => !state.phrases.has(phrase)).join("").length;
    const replaced = lost > MOST_LOST * [...before.phrases].join("").length + BARE;
    // Text that took the place of this page's, or the next article below it, gives only its links.
    const isOwn = !replaced && (state.headlines <= before.headlines || before.headlines !== 1);
    grew = links.size > known || (isOwn && state.phrases.size > before.phrases.size);
    left = replaced && last !== "scroll";
    if (isOwn) [kept, before] = [snapshot(), state];
  } else [kept, before] = [snapshot(), state];
  if (!grew && last !== "scroll") inVain.add(last);

  const canScroll = watched.size > 0 || scrollables().length > 0;
  const scrolls = canScroll && (last === undefined || (last === "scroll" && grew));
  const next = left ? undefined : scrolls ? "scroll" : moreButton() ?? (canScroll && grew ? "scroll" : undefined);
  if (next && rounds < mostRounds) {
    [last, longestTimer] = [next, 1500];
    rounds++;
    timers.clear();
    await (next === "scroll" ? scroll() : next.click());
    changed = now();
    return null;
  }
  if (rounds) keepVanishedLinks();
  turnParametersIntoAnchors([...kept.querySelectorAll('a[href*="#"][href*="?"]')]);
  const html = `<!doctype html>${kept.outerHTML}`.toWellFormed();
  return {html, forward, address, hasCookies, cut: Boolean(next) && grew};
}

function keepVanishedLinks() {
  const inert = kept.ownerDocument, menu = Object.assign(inert.createElement("nav"), {hidden: true});
  for (const [href, {rel, textContent: text}] of links) {
    if (!before.links.has(href)) menu.append(Object.assign(inert.createElement("a"), {href, rel, text}));
  }
  if (menu.firstChild) kept.querySelector("body")?.append(menu);
}
"""

PAGE_SCRIPT = f"""(() => {{
if (window !== top || location.protocol === "about:") return;
{_RESTRAINT}{_SETTLING}{_SNAPSHOT}{_GROWING}
Object.defineProperty(window, "__rampilo", {{value: Object.freeze({{settle, advance}})}});
}})()"""
