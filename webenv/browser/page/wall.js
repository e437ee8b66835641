// The proxy is the wall. This only spares the agent an error page, and learns what a reset must fear.

const wall = { origins: null, blocked: "", outlivesPage: false };

function block(event, url) {
  event.preventDefault();
  wall.blocked = url;
}

listen(window, "click", (event) => {
  const link = event.composedPath().find((node) => node.localName === "a" && node.protocol);
  if (link && !link.hasAttribute("download") && !/^(https?|javascript|blob|about|):$/.test(link.protocol)) block(event, link.href);
  wall.outlivesPage ||= Boolean(link?.ping);
}, true);

if (window.navigation && window === top) {
  listen(navigation, "navigate", (event) => {
    const { protocol, origin, href } = new URL(event.destination.url);
    if (protocol === "https:" && wall.origins && !wall.origins.includes(origin)) block(event, href);
  });
}

// These requests go on after their page has gone, and could land in the next episode.
wrap(Navigator.prototype, "sendBeacon", function (original, args) {
  wall.outlivesPage = true;
  return original.apply(this, args);
});
wrap(window, "fetch", (original, args) => {
  wall.outlivesPage ||= Boolean(args[0]?.keepalive || args[1]?.keepalive);
  return original(...args);
});
delete window.fetchLater;

function takeBlocked() {
  const { blocked } = wall;
  wall.blocked = "";
  return blocked;
}
