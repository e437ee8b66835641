// Knows what a page is still doing, and which of it an action or the page's loading set off.
//
// Each timer and request is a piece of work whose parent is the work that was running when it began.
// Settling waits for foreground work. Work is background if its parent is, if it is a long timer,
// if it has been repeating itself for too long (polling), or if it outlived an earlier settling.

const LONG_TIMER_MS = 2000;
const REPEATING_MS = { loading: 600, acting: 3000 };
const REPLY_MS = 1000;
const IDLE_MS = 16;
const REMEMBERED_ANCESTORS = 12;
const MICROTASK_HOPS = 30;

const now = performance.now.bind(performance);
const listen = Function.prototype.call.bind(EventTarget.prototype.addEventListener);
const native = {
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
  requestAnimationFrame: requestAnimationFrame.bind(window),
  queueMicrotask: queueMicrotask.bind(window),
  open: open.bind(window),
  find: find.bind(window),
  stringify: JSON.stringify,
  MessageChannel,
  MutationObserver,
  Promise,
};

const activity = {
  pending: new Set(),
  running: null,
  timeoutScale: 1,
  deterministic: false,
  acted: false,
  droppedRepeatingWork: false,
  leaving: false,
  downloading: false,
  watchesLayout: false,
  mayReceiveMessages: false,
  requests: 0,
  wake() {},
  // Called when a request has had its answer.
  onAnswer() {},
};
const workOfTarget = new WeakMap();

// Frames are drawn only on demand. The call under way asks Python for "frames", or for one "screenshot".
let demand = () => {};

function wrap(owner, name, replacement) {
  const original = owner?.[name];
  if (typeof original !== "function") return;
  owner[name] = function (...args) {
    return replacement.call(this, original, args);
  };
}

function beginWork(kind, key, delay = 0) {
  const parent = activity.running ?? workOfTarget.get(window.event?.target);
  const work = { kind, key, delay, began: now(), phase: activity.acted ? "acting" : "loading", ancestors: [] };
  work.background = delay >= LONG_TIMER_MS || Boolean(parent?.background);
  if (parent && !work.background) {
    work.ancestors = [{ key: parent.key, since: parent.since }, ...parent.ancestors].slice(0, REMEMBERED_ANCESTORS);
    work.since = work.ancestors.find((ancestor) => ancestor.key === key)?.since;
    if (work.since !== undefined) dropIfPolling(work);
  }
  work.repeats = work.since !== undefined;
  work.since ??= work.began;
  if (kind === "request" && !work.background) activity.requests++;
  activity.pending.add(work);
  return work;
}

function dropIfPolling(work) {
  // A module loader goes from one idle callback to the next for as long as it has modules.
  const allowed = REPEATING_MS[work.kind === "idle" ? "acting" : work.phase] * activity.timeoutScale;
  if (work.background || now() + work.delay - work.since <= allowed) return;
  work.background = true;
  activity.droppedRepeatingWork ||= work.phase === "acting";
  activity.wake();
}

// The work stays the running one for some microtasks, so that code after an `await` still counts as its own.
function enterWork(work) {
  activity.running = work;
  let hops = MICROTASK_HOPS;
  const leave = () => {
    if (activity.running !== work) return;
    if (hops--) native.queueMicrotask(leave);
    else activity.running = null;
  };
  native.queueMicrotask(leave);
}

function endWork(work) {
  if (!activity.pending.delete(work) || work.background) return;
  if (work.kind === "request") activity.onAnswer(work);
  activity.wake();
}

function trackScheduler(schedule, cancels, timers, { kind = "timer", repeats = false } = {}) {
  wrap(window, schedule, (original, [callback, ...rest]) => {
    const delay = (kind === "timer" && Number(rest[0])) || 0;
    const work = beginWork(kind, `${String(callback).slice(0, 200)} ${delay}`, delay);
    work.background ||= repeats && work.phase === "loading";
    work.repeats ||= repeats;
    if (kind === "frame" && !work.background) activity.wake();
    const id = original.call(window, function (...args) {
      enterWork(work);
      if (!repeats) forget(timers, id);
      try {
        // A string is the page's own code, which the native timer would have run in the same way.
        return typeof callback === "function" ? callback.apply(this, args) : (0, eval)(String(callback));
      } finally {
        if (repeats && timers.has(id)) dropIfPolling(work);
      }
    }, ...rest);
    timers.set(id, work);
    return id;
  });
  wrap(window, cancels, (original, [id]) => {
    forget(timers, Number(id));
    return original.call(window, id);
  });
}

function forget(timers, id) {
  if (timers.has(id)) endWork(timers.get(id));
  timers.delete(id);
}

function trackPromise(owner, name, keyOf = () => name) {
  wrap(owner, name, function (original, args) {
    return untilSettled(original.apply(this, args), beginWork("request", keyOf(args)));
  });
}

function untilSettled(promise, work) {
  return promise.finally(() => {
    enterWork(work);
    endWork(work);
  });
}

function trackUntil(target, events, work) {
  const end = () => endWork(work);
  workOfTarget.set(target, work);
  for (const event of events) listen(target, event, end, { once: true });
  return end;
}

function trackLoader(owner, name, keyOf = () => name) {
  wrap(owner, name, function (original, args) {
    const end = trackUntil(this, ["loadend"], beginWork("request", keyOf(this)));
    try {
      return original.apply(this, args);
    } catch (error) {
      end();
      throw error;
    }
  });
}

function onConstruction(name, notice) {
  window[name] &&= new Proxy(window[name], {
    construct(...args) {
      const made = Reflect.construct(...args);
      notice(made);
      return made;
    },
  });
}

// A widget often fetches its code and its styles, and draws itself only once both have come.
function watchAddedResources() {
  new native.MutationObserver((records) => {
    for (const { addedNodes } of records) {
      for (const node of addedNodes) {
        const isScript = node.localName === "script" && node.src && !node.noModule && /^(|module|.*script)$/.test(node.type);
        const isStyles = node.localName === "link" && node.href && node.rel === "stylesheet" && !node.disabled && !node.sheet;
        if (isScript || isStyles) trackUntil(node, ["load", "error"], beginWork("request", requestKey(node.src ?? node.href)));
      }
    }
  }).observe(document, { childList: true, subtree: true });
}

// Polling URLs often differ only by a timestamp or a random number.
const requestKey = (url) => String(url?.url ?? url).replace(/\d{6,}/g, "");

// A page that is drawn on demand is never told that it is idle, so its idle callbacks get a timer.
window.requestIdleCallback = (callback) => native.setTimeout(() => {
  const end = now() + IDLE_MS;
  callback({ didTimeout: false, timeRemaining: () => Math.max(0, end - now()) });
}, IDLE_MS);
window.cancelIdleCallback = native.clearTimeout;

const timeouts = new Map();
trackScheduler("setTimeout", "clearTimeout", timeouts);
trackScheduler("setInterval", "clearInterval", timeouts, { repeats: true });
trackScheduler("requestAnimationFrame", "cancelAnimationFrame", new Map(), { kind: "frame" });
trackScheduler("requestIdleCallback", "cancelIdleCallback", new Map(), { kind: "idle" });

trackPromise(window, "fetch", ([url]) => requestKey(url));
for (const name of ["json", "text", "blob", "arrayBuffer", "formData"]) trackPromise(Response.prototype, name);
for (const name of ["text", "arrayBuffer"]) trackPromise(Blob.prototype, name);

const requestUrls = new WeakMap();
wrap(XMLHttpRequest.prototype, "open", function (original, args) {
  if (workOfTarget.has(this)) endWork(workOfTarget.get(this));
  requestUrls.set(this, args[1]);
  return original.apply(this, args);
});
trackLoader(XMLHttpRequest.prototype, "send", (request) => requestKey(requestUrls.get(request)));
for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) trackLoader(FileReader.prototype, name);

// A message may or may not get a reply, so the wait for one is short.
wrap(Worker.prototype, "postMessage", function (original, args) {
  const result = original.apply(this, args);
  native.setTimeout(trackUntil(this, ["message"], beginWork("reply", "postMessage")), REPLY_MS);
  return result;
});

// The browser process moves through history, and the page hears of it only afterwards.
for (const name of ["back", "forward", "go"]) {
  wrap(History.prototype, name, function (original, args) {
    native.setTimeout(trackUntil(window, ["popstate"], beginWork("reply", name)), REPLY_MS);
    workOfTarget.delete(window);
    return original.apply(this, args);
  });
}

for (const name of ["IntersectionObserver", "ResizeObserver"]) onConstruction(name, () => (activity.watchesLayout = true));
onConstruction("Worker", () => (activity.mayReceiveMessages = true));
listen(document, "readystatechange", watchAddedResources, { once: true });
for (const name of ["pointerdown", "keydown"]) listen(window, name, () => (activity.acted = true), true);

// A script's own download link is often clicked while it is in no document, where no event of it is heard.
wrap(HTMLElement.prototype, "click", function (original, args) {
  activity.downloading ||= this.localName === "a" && this.hasAttribute("download");
  return original.apply(this, args);
});

if (window.navigation) {
  listen(navigation, "navigate", (event) => {
    if (event.downloadRequest !== null) activity.downloading = true;
    else if (!event.destination.sameDocument) activity.leaving = true;
    activity.wake();
  });
}
