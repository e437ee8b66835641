// Counts what a page streams as work: the body of a response, an event stream, and the messages of a WebSocket.
// A stream may stay open for ever, so one that has been quiet for a while counts as done.

const QUIET_MS = { loading: 300, acting: LONG_TIMER_MS, replying: REPLY_MS };
const UNASKED = { background: true };

// The open WebSockets and event streams, each with `{work, timer, quiet, since, lastUnasked}`.
const channels = new Map();
const begunReading = new WeakSet();

// Each piece has a key of its own, since a long stream is no polling. One that began with the page may well be.
const streamKey = () => (activity.acted ? Symbol() : "stream");

function trackReading(owner, name) {
  wrap(owner, name, function (original, args) {
    const work = beginWork("request", streamKey());
    if (work.phase === "loading" || begunReading.has(this)) native.setTimeout(() => endWork(work), QUIET_MS[work.phase] * activity.timeoutScale);
    begunReading.add(this);
    return untilSettled(original.apply(this, args), work);
  });
}

trackReading(ReadableStreamDefaultReader.prototype, "read");
trackReading(ReadableStreamBYOBReader.prototype, "read");
trackReading(Object.getPrototypeOf(new ReadableStream().values()), "next");
trackPromise(ReadableStream.prototype, "pipeTo");

function awaitMessage(target, quiet) {
  const channel = channels.get(target);
  if (!channel) return;
  stopAwaiting(channel);
  const work = beginWork("reply", Symbol());
  Object.assign(channel, { work, quiet, timer: native.setTimeout(() => endWork(work), quiet) });
  workOfTarget.set(target, work);
}

function stopAwaiting({ work, timer }) {
  native.clearTimeout(timer);
  if (work) endWork(work);
}

// A channel that talks all the time, such as a ticker, says nothing of what an action set off.
const isChatty = (channel) => now() - channel.lastUnasked < LONG_TIMER_MS;

function onMessage({ target }) {
  const channel = channels.get(target);
  if (!channel) return;
  const { work } = channel;
  const wasAwaited = activity.pending.has(work) && !work.background;
  const isPolling = work?.phase === "loading" && now() - channel.since > REPEATING_MS.loading;
  if (wasAwaited && !isPolling && !isChatty(channel)) return awaitMessage(target, channel.quiet);
  stopAwaiting(channel);
  if (!wasAwaited) workOfTarget.set(target, UNASKED);
  if (!wasAwaited || isPolling || isChatty(channel)) channel.lastUnasked = now();
}

function closeChannel(target) {
  if (channels.has(target)) stopAwaiting(channels.get(target));
  channels.delete(target);
}

function openChannel(target) {
  const opening = beginWork("request", requestKey(target.url));
  const channel = { work: opening, since: now(), lastUnasked: -Infinity };
  activity.mayReceiveMessages = true;
  channels.set(target, channel);
  workOfTarget.set(target, opening);
  listen(target, "open", () => {
    channel.since = now();
    if (channel.work === opening) awaitMessage(target, QUIET_MS[opening.phase]);
  });
  listen(target, "message", onMessage);
  listen(target, "error", () => stopAwaiting(channel));
  listen(target, "close", () => closeChannel(target));
}

// What a request or a message sets off may come back on a channel that was open already.
function awaitReply(target) {
  const channel = channels.get(target);
  if (target.readyState === target.OPEN && channel) awaitMessage(target, activity.acted ? QUIET_MS.replying : QUIET_MS.loading);
}

activity.onAnswer = (work) => {
  if (work.phase !== "acting" || typeof work.key !== "string") return;
  for (const [target, channel] of channels) if (!isChatty(channel) && !activity.pending.has(channel.work)) awaitReply(target);
};

for (const { prototype } of [WebSocket, EventSource]) {
  wrap(prototype, "close", function (original, args) {
    closeChannel(this);
    return original.apply(this, args);
  });
}
wrap(WebSocket.prototype, "send", function (original, args) {
  const result = original.apply(this, args);
  if (!activity.running?.background && workOfTarget.get(window.event?.target) !== UNASKED) awaitReply(this);
  return result;
});
// An event stream's events have the names that the server gives them.
wrap(EventSource.prototype, "addEventListener", function (original, args) {
  if (!/^(open|error)$/.test(args[0])) listen(this, args[0], onMessage);
  return original.apply(this, args);
});
for (const name of ["WebSocket", "EventSource"]) onConstruction(name, openChannel);
