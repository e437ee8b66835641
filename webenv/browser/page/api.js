// The calls that Python makes. Elements are given by their line in the last snapshot.

// Both rules keep two screenshots of one state the same. A caret blinks. And Chromium leaves out the background of a
// picture that it has found opaque before, which shows at round corners, unless the picture is off centre.
const SCREENSHOT_STYLES = `
  :root, input, textarea, [contenteditable] { caret-color: transparent !important }
  :where(img) { object-position: 50.001% 50% }`;

let screenshotSheet = null;

async function prepareScreenshot() {
  if (!document.adoptedStyleSheets.includes(screenshotSheet)) {
    screenshotSheet = new CSSStyleSheet();
    screenshotSheet.replaceSync(SCREENSHOT_STYLES);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, screenshotSheet];
  }
  await settlePictures();
}

const calls = {
  // One round trip: wait until the page has settled, then read it.
  async observe(options) {
    allowlist.origins = options.origins;
    activity.timeoutScale = options.timeoutScale;
    activity.deterministic = options.deterministic;
    const missed = takeMiss();
    if (missed) return { missed };
    closeOpenPicker();
    restoreClosedDropdown();
    const settled = await settle(options);
    if (activity.leaving) {
      activity.leaving = false;
      // Python must hear from the browser that a navigation began before it hears this.
      await nextTask();
      return { leaving: true };
    }
    followPickedField();
    const outcome = takeOutcome();
    const validationMessage = takeValidationMessage();
    if (options.pictures) {
      await prepareScreenshot();
      // Other threads raster and encode the picture while this one walks the page. Inner frames are yet to settle.
      if (window === top && !window.length && scriptsRun) await nextFrame("screenshot");
    } else if (options.boxes || activity.deterministic) await settlePictures({ layoutOnly: !options.boxes });
    if (options.collect && window === top) window.__webenvCollect?.({ type: "major", execution: "async" });
    const { downloading } = activity;
    activity.downloading = false;
    const page = { url: location.href, title: document.title.toWellFormed(), position: [performance.timeOrigin, scrollX, scrollY] };
    const events = { outcome, isFirst: !keys.snapshots, downloading, validationMessage, copied: takeCopied(), blocked: takeBlocked(), overflow: takeOverflow(), pickerAdvice: takePickerAdvice() };
    return { ...settled, ...page, ...events, lines: snapshot(options) };
  },

  async settle(options) {
    takeMiss();
    await settle(options);
    activity.leaving = false;
  },

  async rest(longest) {
    const animations = longest ? shortAnimations() : [];
    await within(animations.length ? longest : 0, (done) => native.Promise.allSettled(animations.map(({ finished }) => finished)).then(done));
    return (await rest(longest)) || animations.length > 0;
  },

  // The check of what was just done, for an action that goes on only if it took.
  async outcome() {
    await rest();
    return takeOutcome();
  },

  prepareScreenshot,
  pictures,
  dragScrollbar,
  awaitChange,
  flushInput,
  focusedFieldIsLarge,
  wheel,
  formStates,
  responseStatus,
  wordsOfRecordAt,
  prepareWriting,
  awaitSelection,
  pasteIntoEditor,
  checkDragLater,
  isListOpen,
  showsOption,
  prepareSearch,
  scrollToOption,
  aimAtOption,
  mayOutliveReset: () => requestOutlivesPage || window.length > 0,
  node: (line) => listed[line].node,
  root: () => document,
  adoptRoot: (root) => void rememberRoot(root),
  aim: (line, options) => aim(listedNode(line), options),
  aimThrough: (line, point, options) => aimThrough(listedNode(line), point, options),
  holdPress: (line, requests) => holdPress(listed[line].node, requests),
  prepareTyping: (line, text, subject) => prepareTyping(listedNode(line), text, subject),
  prepareClicked: (line, text, subject) => prepareClicked(listed[line].node, text, subject),
  beginChoice: (line, labels, subject) => beginChoice(listedNode(line), labels, subject),
  aimAtControl: () => aim(choice.control, { pressing: true }),
  beginDrag: (source, destination) => beginDrag(listed[source].node, listed[destination].node),
  aimAtDrop: (line, isInOneFrame) => aimAtDrop(listed[line].node, isInOneFrame),
  fileField: (line) => fileFieldOf(listedNode(line)),
  scroll: (line, direction) => scroll(line === null ? null : listedNode(line), direction),
  setClipboard: (text) => void (clipboard.text = text),
  // Selects the next place that has the text, and scrolls to it.
  showMatch: (text) => native.find(text, false, false, true),

  // `requests` is given if the press is to be held, as `holdPress` says.
  async aimToClick(line) {
    const node = listedNode(line);
    return { point: await aim(node, { pressing: true }), requests: leavesHeardField(node) ? activity.requests : null };
  },

  async focus(line) {
    const element = elementOf(enabled(listedNode(line)));
    const target = element.control ?? element;
    await pointOn(element);
    target.focus({ preventScroll: true });
    if (!target.matches(":focus-within")) throw new Refusal("does not take the focus");
  },

  box(line) {
    const { node, role } = listed[line] ?? {};
    if (!node?.isConnected) return null;
    const { left, top, right, bottom } = elementOf(node).getBoundingClientRect();
    const box = [left, top, right, bottom];
    return role === "Iframe" ? frameBox({ box, node }) : box;
  },

  reveal(line) {
    const node = listed[line]?.node;
    if (node?.isConnected) bringIntoView(node, "start");
  },
};

// These go on with an action, and mean nothing in a new document to which its first input has led.
const FOLLOW_UPS = words(`holdPress prepareClicked pasteIntoEditor isListOpen showsOption prepareSearch scrollToOption
  aimAtControl aimAtOption beginDrag aimAtDrop checkDragLater wordsOfRecordAt`);

function encode(value) {
  // Some old libraries give arrays a `toJSON` that turns them into strings.
  const { toJSON } = Array.prototype;
  if (toJSON) delete Array.prototype.toJSON;
  const text = native.stringify(value);
  if (toJSON) Array.prototype.toJSON = toJSON;
  return text;
}

// Resolves to a node, or to JSON: `{value}`, or `{refusal}` if the action cannot be done.
async function answer(name, args) {
  if (FOLLOW_UPS.has(name) && !keys.snapshots) return encode({ lost: true });
  try {
    const value = await calls[name](...args);
    saveScrollPositions(); // A call may scroll while a button is held.
    return value instanceof Node ? value : encode({ value });
  } catch (error) {
    if (error instanceof Refusal) return encode({ refusal: error.message });
    throw error;
  }
}

// A call that demands something gives `{ticket, wanted}` at once. Python provides it, and calls `resume` for the answer.
const suspended = new Map();
let tickets = 0;

function call(name, args) {
  const demanded = new native.Promise((resolve) => (demand = resolve));
  const answered = name === "resume" ? resume(...args) : answer(name, args);
  const ticket = demanded.then((wanted) => {
    suspended.set(++tickets, answered);
    return encode({ ticket: tickets, wanted });
  });
  return native.Promise.race([answered, ticket]);
}

function resume(ticket, granted) {
  const ask = demand;
  demand = (wanted) => wanted !== granted && ask(wanted);
  const answered = suspended.get(ticket) ?? encode({ lost: true });
  suspended.delete(ticket);
  return answered;
}

Object.defineProperty(window, "__webenv", { value: call });
