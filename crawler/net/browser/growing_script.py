"""The parts of the page's script that bring out what it shows only to a visitor who scrolls or presses."""

# A page may take text away as it shows more: tabs, pagers, long lists. One tree gathers all that it has shown.
MERGING = r"""
const TEXT_BLOCKS = "p, tr, h1, h2, h3, h4, h5, h6, pre, dt, summary, a, button";
function phrasesOf(node) {
  if (node.nodeType === Node.TEXT_NODE) return node.data.trim() ? [node.data.trim()] : [];
  return [...node.childNodes].flatMap(phrasesOf);
}
const partsOf = parent => [...parent.childNodes].map(node => {
  const phrases = phrasesOf(node), look = `${node.nodeName} ${node.getAttribute?.("class")}`;
  return {node, look, phrases: new Set(phrases), text: phrases.join("\n")};
});
// A sign such as "+" may have turned into another.
const holds = (whole, part) =>
  part.text.length > 2 && [...part.phrases].every(each => each.length < 3 || whole.phrases.has(each));
const overlaps = (one, other) => [...one.phrases].some(each => other.phrases.has(each));

// The element of `olds` that `part` is a later state of. Rows and cards look alike, and are not.
function counterpart(part, news, olds) {
  const {id, nodeName} = part.node, alike = parts => parts.filter(each => each.look === part.look);
  return olds.find(old => id && old.node.id === id)
    ?? (alike(news).length === 1 && alike(olds).length === 1 ? alike(olds)[0] : undefined)
    ?? olds.find(old => old.node.nodeName === nodeName && (holds(part, old) || holds(old, part)));
}

const wordsOf = ({text}) => text.replace(/\d+/g, "");

// Gives false if `part` is other text in the place of `old`, and has to stand beside it.
function absorb(old, part) {
  const isText = ({node}) => !node.firstElementChild || node.matches(TEXT_BLOCKS);
  const stem = old.text.replace(/\s*(?:…|\.\.\.)(?:\n.{0,20})?$/, "");
  const isCompleted = isText(part) && stem !== old.text && part.text.startsWith(stem);
  if (!old.text || isCompleted) old.node.replaceWith(old.node = part.node);
  else if (isText(old) || isText(part)) {  // the label of a control, or a counter such as "Page 2 of 7"
    if (part.node.matches?.("button, summary")) return true;
    const counts = part.text.length < BARE && (last.kind !== "fold" || /\d:\d\d:\d\d/.test(part.text));
    return counts && !part.node.matches?.(TEXT_BLOCKS) && wordsOf(old) === wordsOf(part);
  } else if (holds(old, part) && !part.node.querySelector("tr")) return true;
  else if (holds(part, old) || (part.node.role !== "tabpanel" && overlaps(part, old))) merge(old.node, part.node);
  else old.node.append(...part.node.childNodes);
  return true;
}

function merge(into, from) {
  const olds = partsOf(into), news = partsOf(from), same = new Map(olds.map(old => [old.text, old]));
  const staying = new Set(news.map(part => part.text)), free = olds.filter(old => !old.text || !staying.has(old.text));
  let waiting = [];
  for (const [index, part] of news.entries()) {
    if (!part.text) continue;
    const there = olds.length === news.length && olds[index].look === part.look ? olds[index] : null;
    const stands = there && (holds(part, there) || holds(there, part)) && part.node.nodeName !== "TR";
    const old = stands ? there : same.get(part.text) ?? counterpart(part, news, free);
    if (old && (old.text === part.text || absorb(old, part))) {
      old.node.before(...waiting);
      waiting = [];
    } else waiting.push(part.node);
  }
  into.append(...waiting);
}
"""

# What may be pressed. Each gives an element, or nothing.
CONTROLS = r"""
const MORE_WORDS = new RegExp(
  "^(?:(?:load|show|see|view|read) (?:\\w+ )?(?:more|older)(?: .*)?|(?:show|see|view) all(?: .*)?" +
  "|more(?: \\w+)?|older \\w+|.*(?:περισσ[οό]τερ|παλαι[οό]τερ).*|(?:.* )?pli(?:ajn?)?(?: .*)?" +
  "|(?:mehr|weitere)(?: .*)?|(?:.* )(?:plus|más|mais|altri|più)|(?:.* )?(?:meer|więcej|ещё|еще|больше)(?: .*)?)$");
const MORE_NAMES = /(?:load|show)[-_]?more/i;
const NEXT_WORDS = /^(?:(?:go to )?next(?: page)?|(?:επ[οό]μεν|sekv|nächst|suivant|siguiente)\S*(?: \S+)?|weiter)$/;
const BUTTONS = "button, [role=button], input[type=button], a";
const FOLDS = "[role=tab], [aria-expanded=false], details:not([open]) > summary, " +
  "[data-toggle=tab], [data-bs-toggle=tab]";
const NO_FOLDS = "[aria-selected=true], [aria-haspopup]:not([aria-haspopup=false]), [role=combobox], input, nav *";
const ASIDE = "body > header, footer, aside, dialog, [role=dialog], [role=banner], [aria-roledescription=carousel], " +
  ".carousel, .swiper, .slick-slider";
// Controls are known by name, since a press may make them all anew.
const inVain = new Set(), unfolded = new Set();
let followsHash = false;

const wordsIn = text => (text ?? "").slice(0, 200).toLowerCase().match(/[\p{L}\d]+/gu)?.join(" ") ?? "";
const labelOf = control => wordsIn(control.textContent || control.value) || wordsIn(control.ariaLabel ?? control.title);
const hrefOf = control => control.closest("a")?.getAttribute("href") ?? "";
const isButton = each => each.matches(BUTTONS) || each.onclick || getComputedStyle(each).cursor === "pointer";
function mayPress(button, staysHere = /^(?:#!?|javascript:.*|)$/) {
  const control = button.closest("button, input") ?? button, submits = control.form && control.type !== "button";
  const isOff = button.closest(":disabled, [aria-disabled=true], .disabled");
  return staysHere.test(hrefOf(button)) && !submits && !isOff && button.checkVisibility();
}
function named(controls) {
  const counts = new Map();
  return controls.map(control => {
    const label = labelOf(control);
    return {control, name: `${counts.set(label, (counts.get(label) ?? 0) + 1).get(label)} ${label}`};
  });
}
const untried = buttons => named(buttons).filter(({control, name}) => !inVain.has(name) && mayPress(control));

function moreButton() {
  const buttons = all(`${BUTTONS}, [class*=more i], [id*=more i], :is(div, span):not(:has(*), a *, button *)`);
  return untried(buttons.filter(button => {
    const label = wordsIn(button.textContent || button.value);
    const isNamedSo = MORE_NAMES.test(`${button.id} ${button.className}`);
    if (label.length > 50) return false;
    if (!(MORE_WORDS.test(label) && isButton(button)) && !isNamedSo) return false;
    return !button.closest("nav, header") && !button.querySelector("a, button");
  })).at(-1);
}

function nextButton() {
  const isNext = button => NEXT_WORDS.test(labelOf(button)) || button.rel === "next";
  return untried(all(BUTTONS).filter(button => isNext(button) && !button.closest(`form, ${ASIDE}`)))[0];
}

// A tab or a section whose text is not in the page yet.
function fold(isDue) {
  const byId = id => id && document.getElementById(id);
  const isEmpty = control => {
    if (control.localName === "summary") {
      return control.parentNode.textContent.trim().length - control.textContent.trim().length < BARE;
    }
    const target = control.dataset.bsTarget ?? control.dataset.target ?? hrefOf(control);
    const panel = byId(control.getAttribute("aria-controls") ?? target.slice(1));
    return !panel || panel.textContent.trim().length < BARE || (control.role === "tab" && panel.checkVisibility());
  };
  const isFold = each => each.matches(FOLDS) && !each.matches(each.role === "tab" ? "[aria-selected=true]" : NO_FOLDS);
  const isView = each => (followsHash || window.onhashchange) && /^#[\w-]+$/.test(hrefOf(each))
    && !byId(hrefOf(each).slice(1)) && !document.getElementsByName(hrefOf(each).slice(1)).length;
  return named(all(`${FOLDS}, [aria-expanded], summary, a[href^="#"]`)).find(({control, name}) => {
    if (control.ariaSelected === "true") unfolded.add(name);
    if (!labelOf(control) || unfolded.has(name) || !isDue(control)) return false;
    const hides = isView(control) || (isFold(control) && !control.closest(ASIDE) && isEmpty(control));
    return hides && mayPress(control, /^(?:#(?![\/!].).*|javascript:.*|)$/);
  });
}
"""

# Scrolls and presses for as long as that brings more.
GROWING = r"""
const MOST_STEPS = 60, MOST_WINDOWS = 300, MOST_LOST = 0.2, FOLDS_A_ROUND = 4;
const watched = new Set(), scrollers = new Set(), links = new Map(), shown = new Set();
let rounds = 0, kept, before, last, address, isMerged = false;

wrap(IntersectionObserver.prototype, "observe", (observe, [target]) => {
  if (!/^(img|picture|video|iframe|a)$/.test(target?.localName)) watched.add(target);
  observe(target);
});
wrap(EventTarget.prototype, "addEventListener", (add, args, target) => {
  if (args[0] === "scroll") scrollers.add(target instanceof Element ? target : null);
  followsHash ||= args[0] === "hashchange";
  return add(...args);
});
const onscroll = Object.getOwnPropertyDescriptor(HTMLElement.prototype, "onscroll");
const setOnscroll = function (handler) { scrollers.add(this); onscroll.set.call(this, handler); };
Object.defineProperty(HTMLElement.prototype, "onscroll", {...onscroll, set: setOnscroll});

function scrollables() {
  if (window.onscroll || document.onscroll) scrollers.add(null);
  const boxes = [...scrollers, ...all("[onscroll]")].map(box => box ?? document.scrollingElement);
  return boxes.filter(box => box?.isConnected && box.scrollHeight > box.clientHeight + 1);
}

const place = url => url.replace(/#(?![\/!].).*/, "");
const headlines = () => all("h1").map(headline => headline.textContent.trim());
const lengthLost = (earlier, later) => [...earlier].filter(phrase => !later.has(phrase)).join("").length;
function gather(view) {
  merge(kept.querySelector("body") ?? kept, view.querySelector("body") ?? view);
  isMerged = true;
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
    // A long list may hold only the rows in sight. Text that goes once is a slide, or a note that it is loading.
    const end = box.scrollHeight - box.clientHeight, views = [];
    for (let top = box.scrollTop, earlier = before.phrases, steps = 0; top < end && steps < MOST_WINDOWS; steps++) {
      const step = views.length || steps < 5 ? box.clientHeight : Math.max(box.clientHeight, end / MOST_STEPS);
      box.scrollTo({top: top += step, behavior: "instant"});
      await frame();
      if (!dirty) continue;
      await frame();
      const inSight = new Set(phrases());
      if (lengthLost(earlier, inSight) > BARE && place(location.href) === place(address)) views.push(snapshot());
      earlier = inSight;
    }
    if (views.length > 1) views.forEach(gather);
  }
}

const showsDays = state => [...state.phrases].filter(each => /^(?:[12]?\d|3[01])$/.test(each)).length >= 28;

// If a dialog is all that a press brought, it is the rest of the text and no banner. Gives a copy that says so.
function dialogOf(gained) {
  const isAll = each => lengthLost(new Set(phrasesOf(each)), before.phrases) >= gained && gained > BARE;
  const dialog = [...snapshot().querySelectorAll("dialog, [role=dialog]")].find(isAll);
  if (!dialog) return null;
  const section = dialog.ownerDocument.createElement("section");
  section.append(...dialog.childNodes);
  for (const each of section.querySelectorAll("[class]")) each.removeAttribute("class");
  return section;
}

// Keeps what the last action brought. Gives whether that was anything, and whether it led to another page.
function takeStock() {
  const known = links.size, inOrder = phrases(), state = {phrases: new Set(inOrder), headlines: headlines()};
  for (const link of all("a[href]:not(svg a)")) if (!links.has(link.href)) links.set(link.href, link);
  const whole = inOrder.join("\n"), isNew = !shown.has(whole);
  shown.add(whole);
  if (!before) {
    [kept, before, address] = [snapshot(), state, location.href];
    return {grew: true, left: false};
  }
  const lost = lengthLost(before.phrases, state.phrases), gained = lengthLost(state.phrases, before.phrases);
  const replaced = lost > MOST_LOST * [...before.phrases].join("").length + BARE;
  const moved = place(location.href) !== place(address), retitled = `${state.headlines}` !== `${before.headlines}`;
  const adds = !replaced && (last.kind === "scroll" || (last.kind === "more" && !(moved && retitled)));
  // Another page that took the place of this one, or the next article below it, gives only its links.
  const isOwn = adds ? state.headlines.length <= before.headlines.length || before.headlines.length !== 1
    : !moved && (last.kind === "fold" || !retitled);
  if (moved && !adds) links.set(location.href, {rel: "", textContent: ""});
  const isEmptyMonth = last.kind === "next" && gained <= BARE && [state, before].every(showsDays);
  const brings = isOwn && isNew && !isEmptyMonth, grew = links.size > known || (brings && gained > 0);
  const dialog = brings && last.kind === "more" && dialogOf(gained);
  if (dialog) (kept.querySelector("main, [role=main]") ?? kept.querySelector("body")).append(dialog);
  else if (isOwn && adds && !isMerged && lost <= BARE) kept = snapshot();
  else if (brings) gather(snapshot());
  isMerged ||= Boolean(dialog);
  if (isOwn) before = state;
  return {grew, left: !isOwn && !adds && last.kind !== "scroll"};
}

function nextAction(grew) {
  const canScroll = watched.size > 0 || scrollables().length > 0, scrolling = {kind: "scroll"};
  if (canScroll && (!last || (last.kind === "scroll" && grew))) return scrolling;
  const press = (kind, found) => found && {kind, ...found};
  // What adds to the view comes before what replaces it.
  return press("more", moreButton()) ?? (canScroll && grew ? scrolling : undefined)
    ?? press("fold", fold(control => control.matches("summary, [aria-expanded]")))
    ?? press("next", nextButton()) ?? press("fold", fold(() => true));
}

// After a button has led the router to another page.
function wayBack() {
  const entry = window.navigation?.entries()[navigation.currentEntry.index - 1];
  const isKnown = last.kind !== "back" && entry?.sameDocument && place(entry.url) === place(address);
  return isKnown && place(location.href) !== place(address) ? {kind: "back"} : undefined;
}

function act({kind, control, name}) {
  rounds += kind === "fold" ? 1 / FOLDS_A_ROUND : kind === "back" ? 0 : 1;
  if (kind === "fold") unfolded.add(name);
  if (control?.role === "tab") inVain.clear();
  return control ? control.click() : kind === "back" ? history.back() : scroll();
}

// Call it when the page has settled. Gives null if it has acted, and the page has to settle again.
async function advance(mostRounds) {
  const {grew, left} = takeStock();
  if (left || !grew) inVain.add(last.name);
  const next = left ? wayBack() : nextAction(grew);
  if (next && rounds < mostRounds) {
    [last, longestTimer] = [next, 1500];
    timers.clear();
    await act(next);
    changed = now();
    return null;
  }
  if (rounds) keepVanishedLinks();
  turnParametersIntoAnchors([...kept.querySelectorAll('a[href*="#"][href*="?"]')]);
  const html = `<!doctype html>${kept.outerHTML}`.toWellFormed();
  const cut = Boolean(next) && (grew || next.kind !== "scroll");
  return {html, forward, address, hasCookies, cut, garbled: [...garbled]};
}

function keepVanishedLinks() {
  const inert = kept.ownerDocument, menu = Object.assign(inert.createElement("nav"), {hidden: true});
  const absolute = (href, base) => { try { return new URL(href, base).href; } catch { return base; } };
  const from = absolute(kept.querySelector("base")?.getAttribute("href") ?? "", address);
  const urlOf = link => absolute(link.getAttribute("href"), from);
  const present = new Set([...kept.querySelectorAll("a[href]")].map(urlOf));
  for (const [href, {rel, textContent: text}] of links) {
    if (!present.has(href)) menu.append(Object.assign(inert.createElement("a"), {href, rel, text}));
  }
  if (menu.firstChild) kept.querySelector("body")?.append(menu);
}
"""
