// Waits until the work that an action set off is done.

// A request made while loading may be a long poll, so it gets a shorter timeout than one that an action made.
const LOADING_TIMEOUT_MS = 4000;
const FRAME_TIMEOUT_MS = 250;
// A deterministic page's frame is sure to come, but may have to wait for those of other contexts.
const SHARED_FRAME_TIMEOUT_MS = 60000;
const PICTURE_TIMEOUT_MS = 2000;
const ANIMATION_ROUNDS = 4;
const TRANSIENT_MESSAGE_MS = 500;
const CHANGE_TIMEOUT_MS = 3000;
const QUICK_TIMER_MS = 50;
const REST_ROUNDS = 3;
const BLINK_MS = 100;

const awaitedAnimations = new WeakSet();
let settledBefore = false;
let latestSettling = 0;

// In a frame that is sandboxed without scripts no listener or timer ever runs, so nothing can be awaited.
let scriptsRun = false;
const canary = new EventTarget();
listen(canary, "test", () => (scriptsRun = true));
canary.dispatchEvent(new Event("test"));

function nextTask() {
  return new native.Promise((resolve) => {
    const { port1, port2 } = new native.MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}

function within(milliseconds, subscribe) {
  return new native.Promise((resolve) => {
    const timer = native.setTimeout(resolve, milliseconds);
    subscribe(() => resolve(native.clearTimeout(timer)));
  });
}

// Wakes early if any foreground work ends or the page starts to leave.
function untilWoken(deadline, promise) {
  return within(deadline - now(), (done) => {
    activity.wake = done;
    promise?.then(done, done);
  });
}

async function nextFrame(wanted = "frames") {
  demand(wanted);
  // Chromium draws no frames for a cross-origin frame that is out of sight.
  const timeout = activity.deterministic ? SHARED_FRAME_TIMEOUT_MS : FRAME_TIMEOUT_MS;
  await within(window === top ? timeout : 20, native.requestAnimationFrame);
  // Intersection observers are told in a task that the frame posts after its callbacks have run.
  await nextTask();
  await nextTask();
}

function shortAnimations() {
  return [document, ...liveShadowRoots()].flatMap((root) => root.getAnimations()).filter((animation) => {
    const left = animation.effect?.getComputedTiming().endTime - animation.currentTime;
    return animation.playState === "running" && left < LONG_TIMER_MS && !awaitedAnimations.has(animation);
  });
}

// Text does not depend on pictures and fonts, but screenshots and boxes do, and so does what a point or a scroll reaches.
// A picture whose size is given moves nothing when it comes.
async function settlePictures({ layoutOnly = false } = {}) {
  if (!scriptsRun) return;
  const matters = (image) => !image.complete && !(layoutOnly && image.hasAttribute("width") && image.hasAttribute("height"));
  const inSight = ({ top, bottom, width }) => width > 0 && bottom > 0 && top < innerHeight;
  await awaitPictures([...document.images].filter((image) => matters(image) && inSight(image.getBoundingClientRect())));
}

async function awaitPictures(images) {
  for (const image of images) image.loading = "eager";
  document.documentElement?.getBoundingClientRect(); // Fonts start to load only at layout.
  if (!images.length && document.fonts.status !== "loading") return;
  const arrival = (image) => new native.Promise((resolve) => ["load", "error"].forEach((type) => listen(image, type, resolve)));
  const loads = [...images.filter((image) => !image.complete).map(arrival), document.fonts.status === "loading" && document.fonts.ready];
  await within(PICTURE_TIMEOUT_MS * activity.timeoutScale, (done) => native.Promise.allSettled(loads).then(done));
}

function refreshesSoon() {
  const refresh = document.querySelector("meta[http-equiv=refresh i]");
  return refresh && parseFloat(refresh.content) * 1000 < LONG_TIMER_MS;
}

// Going to a fragment, or back to where the page was, scrolls and moves the focus in the first frame after loading.
// If that frame came only with the next action, it would take the focus from under that action's keys.
function jumpsInFirstFrame() {
  const [load] = performance.getEntriesByType("navigation");
  return Boolean(load) && (load.name.includes("#") || location.hash !== "" || load.type !== "navigate");
}

function liveMessages() {
  const regions = document.querySelectorAll("[role=alert], [role=status], [aria-live]");
  const shown = [...regions].filter((region) => region.checkVisibility({ opacityProperty: true, visibilityProperty: true }));
  return shown.map((region) => squeeze(region.innerText ?? "")).filter(Boolean);
}

// A toast with no live role is text that is new, and that is fixed over the page.
function toasts() {
  const known = new Set(listed.map(({ node }) => node));
  const isFixed = (element) => getComputedStyle(element).position === "fixed";
  const texts = allEntries().filter(({ role, name, node }) => /^(StaticText|generic|heading|alert|status)$/.test(role) && name && !known.has(node));
  return texts.filter(({ node }) => closest(node, isFixed)).map(({ name }) => name);
}

function passingMessages() {
  const live = liveMessages();
  return [...live, ...toasts().filter((toast) => !live.some((message) => message.includes(toast)))];
}

// While an editor has the focus, a slow timer that repeats is its caret blinking, or its watch on its own text.
function foregroundWork() {
  const work = [...activity.pending].filter((piece) => !piece.background);
  const blinking = work.filter(({ repeats, delay }) => repeats && delay >= BLINK_MS);
  if (!blinking.length || !isEditor(focusedElement())) return work;
  for (const piece of blinking) piece.background = true;
  return work.filter((piece) => !piece.background);
}

// Resolves to `{waited, busy, transient}`: `busy` says what was left at the deadline, and `transient`
// holds the messages that came and went meanwhile.
async function settle({ timeout }) {
  if (!scriptsRun) return {};
  // A dialog or a deadline can leave an earlier settling behind, which must not take what this one is to report.
  const thisSettling = ++latestSettling;
  activity.wake();
  const firstTime = !settledBefore;
  const deadline = now() + (activity.acted ? timeout : Math.min(timeout, LOADING_TIMEOUT_MS * activity.timeoutScale));
  const messages = new Set();
  let lastLook = now();
  let needsFrame = !firstTime || jumpsInFirstFrame();
  let animationRounds = ANIMATION_ROUNDS;
  let drewFrame = false;
  let waited = false;
  let busy = "";

  await nextTask();
  while (!activity.leaving && thisSettling === latestSettling) {
    const work = foregroundWork();
    let awaited;
    if (firstTime && document.readyState !== "complete") {
      busy = "it was still loading";
      awaited = new native.Promise((resolve) => listen(window, "load", resolve, { once: true }));
    } else if (work.length) {
      busy = work.some(({ kind }) => kind === "request") ? "a request had no answer yet" : "a script was still at work";
      // A toast may also be timed by frames. When such a look comes depends on the machine, so a deterministic page gets none.
      const isLookDue = !activity.deterministic && now() - lastLook > TRANSIENT_MESSAGE_MS;
      if (isLookDue || work.every(({ delay }) => delay >= TRANSIENT_MESSAGE_MS)) {
        passingMessages().forEach((text) => messages.add(text));
        lastLook = now();
      }
      if (work.some(({ kind }) => kind === "frame")) demand("frames");
      needsFrame = true;
    } else if (firstTime && refreshesSoon()) {
      busy = "it was about to refresh";
    } else if (needsFrame || (!drewFrame && (activity.watchesLayout || document.querySelector("[autofocus], :root:hover")))) {
      // Scroll events, hover states, observers and autofocus all take effect with the next frame.
      await nextFrame();
      needsFrame = false;
      drewFrame = true;
      continue;
    } else {
      const animations = animationRounds-- > 0 ? shortAnimations() : [];
      busy = "";
      if (!animations.length) break;
      awaited = native.Promise.allSettled(animations.map((animation) => animation.finished));
      demand("frames");
      needsFrame = true;
    }
    if (now() >= deadline) break;
    waited = true;
    await untilWoken(deadline, awaited);
    await nextTask();
  }
  if (thisSettling !== latestSettling) throw new Refusal("was superseded");
  if (activity.leaving) return { waited };

  if (activity.droppedRepeatingWork) busy ||= "a script kept repeating";
  activity.droppedRepeatingWork = false;
  settledBefore = true;
  for (const piece of activity.pending) {
    piece.timedOut ||= !piece.background;
    piece.background = true;
  }
  if (animationRounds < ANIMATION_ROUNDS - 1) shortAnimations().forEach((animation) => awaitedAnimations.add(animation));
  if (messages.size) passingMessages().forEach((text) => messages.delete(text));
  return { waited, busy, transient: [...messages] };
}

// The pause that a person makes between two inputs: each frame, and each timer of up to `longest`, gets its turn.
// Returns whether there was any.
async function rest(longest = QUICK_TIMER_MS) {
  for (let round = 0; round < REST_ROUNDS; round++) {
    const due = foregroundWork().filter(({ kind, delay }) => /^(timer|frame)$/.test(kind) && delay <= longest);
    if (!scriptsRun || !due.length || activity.leaving) return round > 0;
    if (due.some(({ kind }) => kind === "frame")) await nextFrame();
    // A timer that is set now runs after those that are due no later.
    await within(Math.max(...due.map(({ began, delay, repeats }) => (repeats ? delay : began + delay - now()))) + 1, () => {});
  }
  return true;
}

// Runs between two inputs of one action. False if the first has left the page, so that the second would race the navigation.
// A deterministic page's requests are sure to end, so they are awaited: those of both inputs then reach the site in order.
async function flushInput() {
  if (!scriptsRun) return true;
  await awaitRequests(activity.deterministic ? SHARED_FRAME_TIMEOUT_MS : 0);
  return settledBefore && !activity.leaving;
}

async function awaitRequests(timeout) {
  const deadline = now() + timeout;
  await nextTask();
  while (!activity.leaving && now() < deadline && foregroundWork().some(({ kind }) => kind === "request")) {
    await untilWoken(deadline);
    await nextTask();
  }
}

// The `wait` action: take up again what the last settling gave up on, or else wait for the page to change.
async function awaitChange() {
  const timedOut = [...activity.pending].filter((piece) => piece.timedOut && piece.kind === "request");
  for (const piece of timedOut) piece.background = false;
  if (timedOut.length || !(activity.pending.size || activity.mayReceiveMessages || document.readyState !== "complete")) return;
  let observer;
  await within(CHANGE_TIMEOUT_MS, (done) => {
    activity.wake = done;
    observer = new native.MutationObserver(done);
    observer.observe(document, { childList: true, subtree: true, characterData: true, attributes: true });
  });
  observer.disconnect();
}
